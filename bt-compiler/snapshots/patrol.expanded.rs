// What `bt!` makes of the tree in `examples/src/patrol.rs`, as a test keeps it.
//
// Start at `__tick`. `self.__state.place` is where the tree rests: 0 while idle, 1 in `Navigate`
// and 2 in `charge`. The number in a name or a report is a node's position in `__nodes`. Under
// plain `tick`, `watch` does nothing and compiles to nothing.

const _: () = {
    use __kinds::fallback as _;
    use __kinds::reactive_sequence as _;
    use __kinds::cond as _;
    use __kinds::cond as _;
    use __kinds::action as _;
    use __kinds::sequence as _;
    use __kinds::cond as _;
    use __kinds::effect as _;
    use __kinds::action as _;
    use __kinds::success as _;
    mod __kinds {
        pub(super) use bt_runtime::kinds::*;
    }
};
const _: () = {
    use bt_runtime::__private as __bt;
    impl Patrol {
        #[inline(always)]
        fn __cond_3(&mut self, ctx: &Robot) -> __bt::bool {
            __bt::read(&*ctx, |robot| { !robot.emergency_stop })
        }
        #[inline(always)]
        fn __cond_6(&mut self, ctx: &Robot) -> __bt::bool {
            __bt::read(&*ctx, |robot| { !robot.emergency_stop })
        }
        #[inline(always)]
        fn __effect_7(&mut self, ctx: &mut Robot) -> __bt::bool {
            __bt::EffectResult::succeeded(
                __bt::write(&mut *ctx, |robot| { robot.say("docks") }),
            )
        }
        #[inline(always)]
        fn __action_8(
            &mut self,
            ctx: &mut Robot,
            request: __bt::Request,
            caller: __bt::Caller<'_>,
        ) -> __bt::Status {
            if let __bt::Request::Halt = request {
                return __bt::Success;
            }
            caller.polls(__bt::ActionResult::status(Robot::charge(&mut *ctx)))
        }
    }
    impl Patrol {
        /// The tree's nodes in source order, without those inside its subtrees.
        pub const NODES: &'static [__bt::Node] = __nodes::<()>();
        /// Builds the tree, idle.
        #[inline]
        pub fn new() -> Self {
            Self {
                __state: __bt::State::NEW,
                __leaf_0: (match () {
                    () if true => IsBatteryAbove20,
                    () if false => IsBatteryAbove20,
                    () => loop {}
                }),
                __leaf_2: Navigate,
            }
        }
        /// Whether a run has started and not ended.
        #[inline]
        pub fn is_running(&self) -> __bt::bool {
            self.__state.place != 0
        }
        /// The tree's nodes in source order, without those inside its subtrees.
        #[inline]
        pub fn nodes(&self) -> &'static [__bt::Node] {
            __nodes::<()>()
        }
        /// The [`nodes`](Self::nodes) that are in a run.
        #[inline]
        pub fn running_nodes(&self) -> __bt::RunningNodes<__bt::u8, 0> {
            self.__state.running_nodes(__nodes::<()>())
        }
    }
    impl Patrol {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn __tick<__W: __bt::Watch>(
            &mut self,
            ctx: &mut __bt::Context<Robot>,
            watch: &mut __W,
        ) -> __bt::Status {
            'step_23: {
                'step_22: {
                    'step_21: {
                        'step_20: {
                            'step_19: {
                                'step_14: {
                                    'step_13: {
                                        'step_12: {
                                            'step_11: {
                                                'step_8: {
                                                    'step_7: {
                                                        'step_4: {
                                                            'step_2: {
                                                                match self.__state.place {
                                                                    1 => {
                                                                        break 'step_2;
                                                                    }
                                                                    2 => {
                                                                        break 'step_19;
                                                                    }
                                                                    _ => {}
                                                                }
                                                                watch.started(0);
                                                                watch.started(1);
                                                                watch.started(2);
                                                                if __bt::Condition::<
                                                                    Robot,
                                                                >::check(&mut self.__leaf_0, ctx) {
                                                                    break 'step_4;
                                                                } else {
                                                                    watch.failed(2);
                                                                    break 'step_14;
                                                                }
                                                            }
                                                            watch.started(2);
                                                            if !__bt::Condition::<
                                                                Robot,
                                                            >::check(&mut self.__leaf_0, ctx) {
                                                                watch.failed(2);
                                                                break 'step_13;
                                                            }
                                                            watch.succeeded(2);
                                                            watch.started(3);
                                                            if self.__cond_3(ctx) {
                                                                break 'step_7;
                                                            } else {
                                                                watch.failed(3);
                                                                break 'step_13;
                                                            }
                                                        }
                                                        watch.succeeded(2);
                                                        watch.started(3);
                                                        if self.__cond_3(ctx) {
                                                            break 'step_8;
                                                        } else {
                                                            watch.failed(3);
                                                            break 'step_14;
                                                        }
                                                    }
                                                    watch.succeeded(3);
                                                    match __bt::Action::<
                                                        Robot,
                                                    >::__answer(
                                                        &mut self.__leaf_2,
                                                        ctx,
                                                        __bt::Request::Tick,
                                                        watch.caller(),
                                                    ) {
                                                        __bt::Running => {
                                                            return __bt::Running;
                                                        }
                                                        result => {
                                                            if __bt::is_failure(result) {
                                                                break 'step_12;
                                                            } else {
                                                                break 'step_11;
                                                            }
                                                        }
                                                    }
                                                }
                                                watch.succeeded(3);
                                                watch.tick_again();
                                                watch.started(4);
                                                self.__state.place = 1;
                                                match __bt::Action::<
                                                    Robot,
                                                >::start(&mut self.__leaf_2, ctx) {
                                                    __bt::Success => {}
                                                    __bt::Failure => {
                                                        break 'step_12;
                                                    }
                                                    __bt::Running => {
                                                        return __bt::Running;
                                                    }
                                                }
                                            }
                                            self.__state.place = 0;
                                            watch.succeeded(4);
                                            watch.succeeded(1);
                                            break 'step_23;
                                        }
                                        self.__state.place = 0;
                                        watch.failed(4);
                                        break 'step_14;
                                    }
                                    watch.because(1, __bt::Why::Ending(__bt::Failed));
                                    self.__state.place = 0;
                                    __bt::Action::<Robot>::halt(&mut self.__leaf_2, ctx);
                                    watch.halted(4, 2);
                                }
                                watch.failed(1);
                                watch.started(5);
                                watch.started(6);
                                if !self.__cond_6(ctx) {
                                    watch.failed(6);
                                    break 'step_22;
                                }
                                watch.succeeded(6);
                                watch.tick_again();
                                watch.started(7);
                                if !self.__effect_7(ctx) {
                                    watch.failed(7);
                                    break 'step_22;
                                }
                                watch.succeeded(7);
                                watch.tick_again();
                                watch.started(8);
                                self.__state.place = 2;
                                match self
                                    .__action_8(ctx, __bt::Request::Start, watch.caller())
                                {
                                    __bt::Success => {
                                        break 'step_20;
                                    }
                                    __bt::Failure => {
                                        break 'step_21;
                                    }
                                    __bt::Running => {
                                        return __bt::Running;
                                    }
                                }
                            }
                            match self
                                .__action_8(ctx, __bt::Request::Tick, watch.caller())
                            {
                                __bt::Running => {
                                    return __bt::Running;
                                }
                                result => {
                                    if __bt::is_failure(result) {
                                        break 'step_21;
                                    } else {}
                                }
                            }
                        }
                        self.__state.place = 0;
                        watch.succeeded(8);
                        watch.succeeded(5);
                        break 'step_23;
                    }
                    self.__state.place = 0;
                    watch.failed(8);
                }
                watch.failed(5);
                watch.failed(0);
                return __bt::Failure;
            }
            watch.succeeded(0);
            return __bt::Success;
        }
        #[inline]
        fn __halt<__W: __bt::Watch>(
            &mut self,
            ctx: &mut __bt::Context<Robot>,
            watch: &mut __W,
        ) {
            match self.__state.place {
                1 => {
                    watch.because(0, __bt::Why::Caller);
                    self.__state.place = 0;
                    __bt::Action::<Robot>::halt(&mut self.__leaf_2, ctx);
                    watch.halted(4, 0);
                    return;
                }
                2 => {
                    watch.because(0, __bt::Why::Caller);
                    self.__state.place = 0;
                    self.__action_8(ctx, __bt::Request::Halt, watch.caller());
                    watch.halted(8, 0);
                    return;
                }
                _ => {
                    return;
                }
            }
        }
        #[inline]
        fn __tick_hosted<__W: __bt::Watch>(
            &mut self,
            ctx: &mut __bt::Context<Robot>,
            reporter: __W,
            waker: __bt::Option<&__bt::Waker>,
        ) -> (__bt::Status, __bt::Due) {
            let mut watch = __bt::Hosted::new(reporter, waker);
            let status = self.__tick(ctx, &mut watch);
            (status, watch.due_after(status))
        }
    }
    impl __bt::Behavior<Robot> for Patrol {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn tick(&mut self, ctx: &mut Robot) -> __bt::Status {
            self.__tick(ctx, __bt::unobserved())
        }
        #[inline]
        fn halt(&mut self, ctx: &mut Robot) {
            self.__halt(ctx, __bt::unobserved());
        }
        #[inline]
        fn reset(&mut self, ctx: &mut Robot) {
            self.__halt(ctx, __bt::unobserved());
            __bt::Behavior::<
                Robot,
            >::__upkeep(self, __bt::Some(ctx), __bt::Upkeep::Forget);
        }
        #[inline]
        fn is_running(&self) -> __bt::bool {
            Self::is_running(self)
        }
        #[inline]
        fn tick_with(
            &mut self,
            ctx: &mut Robot,
            observer: &mut __bt::AnyObserver<'_>,
        ) -> __bt::Status {
            self.__tick(ctx, &mut __bt::Observed::new(__nodes::<()>(), observer))
        }
        #[inline]
        fn halt_with(&mut self, ctx: &mut Robot, observer: &mut __bt::AnyObserver<'_>) {
            self.__halt(ctx, &mut __bt::Observed::new(__nodes::<()>(), observer));
        }
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn tick_hosted(
            &mut self,
            ctx: &mut Robot,
            host: __bt::Host<'_>,
        ) -> (__bt::Status, __bt::Due) {
            match __bt::lent_by(host) {
                (waker, __bt::None) => self.__tick_hosted(ctx, [], waker),
                (waker, __bt::Some(observer)) => {
                    self.__tick_hosted(
                        ctx,
                        __bt::Observed::new(__nodes::<()>(), observer),
                        waker,
                    )
                }
            }
        }
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn tick_scheduled(&mut self, ctx: &mut Robot) -> (__bt::Status, __bt::Due) {
            let mut watch = __bt::Hosted::new([], __bt::None);
            let status = self.__tick(ctx, &mut watch);
            (status, watch.due_after(status))
        }
        #[inline]
        fn walk(&self, visit: &mut __bt::Visitor<'_>) {
            self.__state.walk(__nodes::<()>(), visit, __bt::no_subtrees);
        }
        #[inline]
        fn __may_stop_slowly(&mut self) -> __bt::bool {
            false
        }
        #[inline]
        fn after_restart(
            &mut self,
            ctx: &mut Robot,
            then: __bt::Duration,
            now: __bt::Duration,
        ) {
            __bt::Behavior::<
                Robot,
            >::__upkeep(self, __bt::Some(ctx), __bt::Upkeep::Restart { then, now });
        }
        #[inline]
        fn __needs_context(&mut self) -> __bt::bool {
            false
        }
        #[inline]
        fn __upkeep(&mut self, mut ctx: __bt::Option<&mut Robot>, upkeep: __bt::Upkeep) {
            if let __bt::Upkeep::Forget = upkeep {
                self.__state.forget(0);
            }
        }
        __bt::with_trace! {
            #[inline] fn __traced(& mut self, ctx : & mut Robot, call :
            __bt::trace::TracedCall < '_ >) -> (__bt::Status, __bt::Due) { let (is_halt,
            mut watch) = (call.is_halt, call.watch(1518910)); if is_halt { self
            .__halt(ctx, & mut watch); return (__bt::Success, __bt::Due::OnChange); } let
            status = self.__tick(ctx, & mut watch); (status, watch.due_after(status)) }
        }
    }
    impl __bt::Default for Patrol {
        #[inline]
        fn default() -> Self {
            Self::new()
        }
    }
    #[inline(always)]
    const fn __nodes<__Lazy>() -> &'static [__bt::Node] {
        use __bt::rows as __r;
        const __ROWS: &[__r::Row] = &[
            (0, "fallback", "", 8, __r::Composite, 23, __bt::Field::Main, 1, 2),
            (0, "reactive_sequence", "", 9, __r::Composite, 23, __bt::Field::Main, 1, 1),
            (
                1,
                "cond",
                "IsBatteryAbove20",
                10,
                __r::Condition,
                7,
                __bt::Field::Empty,
                1,
                1,
            ),
            (
                1,
                "cond",
                "| robot | ! robot . emergency_stop",
                11,
                __r::Condition,
                7,
                __bt::Field::Empty,
                1,
                1,
            ),
            (1, "action", "Navigate", 13, __r::Action, 23, __bt::Field::Main, 1, 1),
            (0, "sequence", "", 15, __r::Composite, 23, __bt::Field::Main, 2, 2),
            (
                5,
                "cond",
                "| robot | ! robot . emergency_stop",
                16,
                __r::Condition,
                7,
                __bt::Field::Empty,
                1,
                1,
            ),
            (
                5,
                "effect",
                "| robot | robot . say (\"docks\")",
                17,
                __r::Effect,
                7,
                __bt::Field::Empty,
                1,
                1,
            ),
            (
                5,
                "action",
                "Robot :: charge",
                18,
                __r::Action,
                23,
                __bt::Field::Main,
                2,
                2,
            ),
        ];
        const __DETAILS: &[(__bt::usize, __r::Detail)] = &[
            (
                0,
                __r::Root {
                    file: __bt::file!(),
                    tree_id: 1518910,
                },
            ),
            (1, __r::Label("patrol")),
            (5, __r::Label("recharge")),
        ];
        const { &__r::table::<9>(__ROWS, __DETAILS) }
    }
};
/// Drives the route for as long as that is safe, and otherwise charges.
/**
# Claims

The claims of this tree are proved among its own nodes.
Where it is used as a `subtree`, they stop there: the caller's proofs do not see inside.
An `inline tree` can be proved together with its caller.

# Outline

```text
fallback
    "patrol": reactive_sequence
        cond(IsBatteryAbove20)
        cond(| robot | ! robot . emergency_stop)
        action(Navigate)
    "recharge": sequence
        cond(| robot | ! robot . emergency_stop)
        effect(| robot | robot . say ("docks"))
        action(Robot :: charge)
```*/
pub struct Patrol {
    __state: bt_runtime::__private::State<bt_runtime::__private::u8, 0>,
    __leaf_0: IsBatteryAbove20,
    __leaf_2: Navigate,
}
