//! The twin of a `#[scripted]` item: a second type with the same state and the same routines, which
//! asks a test's script wherever the tree would call the user's Rust.
//!
//! The routines are written again by the same emitter, with each call on `Route::Script`. So a script
//! tests the very plan that the tree runs by, and a new kind needs nothing here.

mod calls;

use proc_macro2::TokenStream;

use super::lookup;
use crate::emit::names::{all_nodes, generics_with, routine_name};
use crate::emit::routines::jumps::Unit;
use crate::emit::{Emitter, number};
use crate::plan::{Condition, Exit, Job, KeyArray, Label, Routine, Subject};

use crate::resolve::{Clock, Item, Scripted};

impl Emitter<'_> {
    pub(crate) fn twin(&self, item: &Item, Scripted { conditions, .. }: &Scripted) -> TokenStream {
        let (runtime, own_conditions) = (self.runtime, lookup::conditions(Some(item)));
        let context = code!(__C: __bt::script::Script,);
        let (state, table) = (self.state_type(&code!(__bt), &code!(Self)), self.table());
        let cells = self.cells_impl(&code!(), &code!(__Twin));
        let routines = self.methods(&context, &code!());
        let inherent = self.inherent_methods(&code!());
        let (behavior, scriptable) = (self.twin_behavior(), self.scriptable_impl(item));
        code! {
            #own_conditions
            #[cfg(all(#(#conditions),*))]
            const _: () = {
                use #runtime::__private as __bt;

                #[doc(hidden)]
                #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
                #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
                pub struct __Twin {
                    __state: #state,
                }

                impl __bt::Default for __Twin {
                    fn default() -> Self {
                        Self { __state: __bt::State::NEW }
                    }
                }

                impl __Twin {
                    #routines
                    #inherent
                }

                impl<#context> __bt::Behavior<__C> for __Twin {
                    #behavior
                }

                #scriptable
                #cells
                #table
            };
        }
    }

    /// The twin has no subtree to pass anything on to, and no host that sleeps.
    fn twin_behavior(&self) -> TokenStream {
        let [tick, halt] = [Job::Tick, Job::Halt].map(routine_name);
        let (kept_bits, visit_timers) = (number(self.code.layout.kept_bits), self.visit_timers());
        let nodes = all_nodes();
        let observed = code!(&mut __bt::Observed::new(#nodes, observer));
        let [plain_tick, observed_tick] = [&code!(__bt::unobserved()), &observed].map(|watch| {
            code! {
                // Stale bits would tell apart ticks that `Script::passes` should find alike.
                self.__state.clear_stale_bits();
                let status = self.#tick(ctx, #watch);
                __bt::script::Script::ends(ctx, status);
                status
            }
        });
        code! {
            fn tick(&mut self, ctx: &mut __C) -> __bt::Status {
                #plain_tick
            }

            fn tick_with(&mut self, ctx: &mut __C, observer: &mut __bt::AnyObserver<'_>) -> __bt::Status {
                #observed_tick
            }

            fn halt(&mut self, ctx: &mut __C) {
                self.#halt(ctx, __bt::unobserved());
            }

            fn halt_with(&mut self, ctx: &mut __C, observer: &mut __bt::AnyObserver<'_>) {
                self.#halt(ctx, #observed);
            }

            fn reset(&mut self, ctx: &mut __C) {
                self.#halt(ctx, __bt::unobserved());
                self.__state.forget(#kept_bits);
            }

            fn is_running(&self) -> __bt::bool {
                Self::is_running(self)
            }

            fn walk(&self, visit: &mut __bt::Visitor<'_>) {
                self.__state.walk(#nodes, visit, __bt::no_subtrees);
            }

            fn __upkeep(&mut self, _: __bt::Option<&mut __C>, upkeep: __bt::Upkeep) {
                #visit_timers
            }
        }
    }

    fn scriptable_impl(&self, item: &Item) -> TokenStream {
        let generics = generics_with(item, Some(code!(__C: __bt::script::Script)));
        let (impl_generics, ..) = generics.split_for_impl();
        let (name, (_, arguments, where_clause)) = (&item.name, item.generics.split_for_impl());
        let calls = self
            .tree
            .calls
            .ids()
            .map(|id| calls::row(self.tree, self.machine, id));
        let timers = || self.machine.timers.values();
        let timed = timers().map(|timer| number(timer.node.0));
        let has_wrapping_clock = timers().any(|timer| timer.clock == Clock::Wrapping);
        let nodes = all_nodes();
        let allow = item.is_deprecated.then(|| code!(#[allow(deprecated)]));
        code! {
            #allow
            #[doc(hidden)]
            impl #impl_generics __bt::script::Scriptable<__C> for #name #arguments #where_clause {
                type Twin = __Twin;
                const ALL_NODES: &'static [__bt::Node] = #nodes;
                const CALLS: &'static [__bt::script::Call] = &[#(#calls),*];
                const TIMED: &'static [__bt::usize] = &[#(#timed),*];
                const HAS_WRAPPING_CLOCK: __bt::bool = #has_wrapping_clock;
            }
        }
    }

    /// In a twin, one reading of the script's clock.
    pub(crate) fn clock_of_script(&self, clock: Clock) -> Option<TokenStream> {
        self.is_twin.then(|| match clock {
            Clock::Exact => code!(__bt::Clock::now(&*ctx)),
            Clock::Wrapping => code!(__bt::count::<_, 0, 0>(&*ctx)),
        })
    }

    /// In a twin's tick, a statement for the end of a block that asks the script something. It hands
    /// over all that the rest of the tick depends on.
    ///
    /// Ten fallbacks in a row that can each fail in five ways make ten million ticks, but only fifty
    /// different things to know on the way. The other routines return to a caller, whose knowledge is
    /// out of reach.
    pub(crate) fn checkpoint(
        &self,
        routine: &Routine,
        unit: &Unit,
        block: Label,
    ) -> Option<TokenStream> {
        let asks = matches!(
            routine.blocks[block].exit,
            Exit::Call { .. }
                | Exit::If(Condition::Holds(_) | Condition::Succeeds(_), ..)
                | Exit::Match(Subject::Arm(_), ..)
                | Exit::Pick { .. }
        );
        (self.is_twin && asks && routine.job == Job::Tick).then(|| {
            let has_locals = routine.functions[unit.functions.start].locals > 0;
            let variables = [
                has_locals.then(|| code!(&locals,)),
                (unit.keys != KeyArray::Unused).then(|| code!(&keys,)),
            ];
            let block = proc_macro2::Literal::usize_suffixed(block.0);
            let state = code!(self.__state.get(__bt::Field::Main), &self.__state.bytes);
            code!(__bt::script::Script::passes(ctx, (#block, #state, #(#variables)*));)
        })
    }
}
