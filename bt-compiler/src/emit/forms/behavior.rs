//! The public face of a tree, which is the same in both forms.

use proc_macro2::TokenStream;

use crate::emit::leaves::apply::type_of_view;
use crate::emit::names::{all_nodes, routine_name};
use crate::emit::routines::state::{any_is_open, any_is_stopping};
use crate::emit::{Emitter, ends, number};
use crate::plan::{Job, Slot};
use crate::resolve::{CallId, Purpose, ROOT};

impl Emitter<'_> {
    /// The methods that need no context, and so work where its type could not be inferred.
    pub(super) fn inherent_methods(&self, visibility: &TokenStream) -> TokenStream {
        let root = self.code.layout.regions.values().next();
        let places = root
            .into_iter()
            .flat_map(|root| [Some(root.field), root.preemptor])
            .flatten()
            .map(|place| self.read(Slot::Field(place)));
        let open_bits = self.code.layout.open_bits.all();
        let signs: Vec<_> = (places.map(|place| code!(#place != 0)))
            .chain(self.any_is_stopping())
            .chain((!open_bits.is_empty()).then(|| any_is_open(&open_bits)))
            .collect();
        let is_running = if signs.is_empty() {
            code!(false)
        } else {
            code!(#(#signs)||*)
        };
        let nodes = all_nodes();
        let (state, table) = (self.state_arguments(&code!(__bt)), self.own_table());
        code! {
            /// Whether a run has started and not ended.
            #[inline]
            #visibility fn is_running(&self) -> __bt::bool {
                #is_running
            }

            /// The tree's nodes in source order, without those inside its subtrees.
            #[inline]
            #visibility fn nodes(&self) -> &'static [__bt::Node] {
                #table
            }

            /// The [`nodes`](Self::nodes) that are in a run.
            #[inline]
            #visibility fn running_nodes(&self) -> __bt::RunningNodes #state {
                self.__state.running_nodes(#nodes)
            }
        }
    }

    /// The body of `impl Behavior`.
    pub(super) fn behavior_methods(&self) -> TokenStream {
        let context = self.context();
        let [tick, halt] = [Job::Tick, Job::Halt].map(routine_name);
        let (upkeep, facts) = (self.upkeep_methods(), self.tell_method());
        let (nodes, subtrees) = (all_nodes(), self.walk_own_subtrees());
        let subtrees = if subtrees.is_empty() {
            code!(__bt::no_subtrees)
        } else if self.tree.is_inlinable() {
            code!(|node, visit| __bt::Inlined::<#context>::walk(&self.__leaves, __bt::TypeOf::UNKNOWN, node, visit))
        } else {
            code!(|node, visit| { #subtrees })
        };
        let inline_tick = self.inline_tick();
        let (keep_up, hosted) = (
            self.keep_subtrees_up(&code!(__bt::unobserved())),
            self.hosted_tick(),
        );
        let (share_waker, check) = (self.share_waker(), self.check_facts());
        let traced = self.traced_method(&code!(#check #share_waker #hosted));
        code! {
            #inline_tick
            fn tick(&mut self, ctx: &mut #context) -> __bt::Status {
                #check
                #keep_up
                self.#tick(ctx, __bt::unobserved())
            }

            #[inline]
            fn halt(&mut self, ctx: &mut #context) {
                self.#halt(ctx, __bt::unobserved());
            }

            #[inline]
            fn reset(&mut self, ctx: &mut #context) {
                self.#halt(ctx, __bt::unobserved());
                __bt::Behavior::<#context>::__upkeep(self, __bt::Some(ctx), __bt::Upkeep::Forget);
            }

            #[inline]
            fn is_running(&self) -> __bt::bool {
                Self::is_running(self)
            }

            #[inline]
            fn tick_with(&mut self, ctx: &mut #context, observer: &mut __bt::AnyObserver<'_>) -> __bt::Status {
                #check
                #keep_up
                self.#tick(ctx, &mut __bt::Observed::new(#nodes, observer))
            }

            #[inline]
            fn halt_with(&mut self, ctx: &mut #context, observer: &mut __bt::AnyObserver<'_>) {
                self.#halt(ctx, &mut __bt::Observed::new(#nodes, observer));
            }

            // Where the caller has no observer, this lets the optimizer drop the table and its text.
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn tick_hosted(&mut self, ctx: &mut #context, host: __bt::Host<'_>) -> (__bt::Status, __bt::Due) {
                #check
                match __bt::lent_by(host) {
                    (waker, __bt::None) => self.__tick_hosted(ctx, [], waker),
                    (waker, __bt::Some(observer)) => self.__tick_hosted(ctx, __bt::Observed::new(#nodes, observer), waker),
                }
            }

            #inline_tick
            fn tick_scheduled(&mut self, ctx: &mut #context) -> (__bt::Status, __bt::Due) {
                #check
                let mut watch = __bt::Hosted::new([], __bt::None);
                #hosted
            }

            #[inline]
            fn walk(&self, visit: &mut __bt::Visitor<'_>) {
                self.__state.walk(#nodes, visit, #subtrees);
            }

            #upkeep
            #facts
            #traced
        }
    }

    /// The method behind `tick_hosted`, which keeps the tick from being forced inline along with
    /// that. `context_parameter` declares `__C` if that is needed.
    pub(super) fn hosted_method(
        &self,
        context_parameter: &TokenStream,
        where_clause: &TokenStream,
    ) -> TokenStream {
        let (context, share_waker, hosted) =
            (self.context(), self.share_waker(), self.hosted_tick());
        code! {
            #[inline]
            fn __tick_hosted<#context_parameter __W: __bt::Watch>(
                &mut self, ctx: &mut __bt::Context<#context>, reporter: __W, waker: __bt::Option<&__bt::Waker>,
            ) -> (__bt::Status, __bt::Due) #where_clause {
                let mut watch = __bt::Hosted::new(reporter, waker);
                #share_waker
                #hosted
            }
        }
    }

    /// The body of a hosted tick, once there is a `watch`.
    fn hosted_tick(&self) -> TokenStream {
        let (tick, keep_up) = (
            routine_name(Job::Tick),
            self.keep_subtrees_up(&code!(&mut watch)),
        );
        let due = self.due_by_the_clock(code!(watch.due_after(status)));
        code!(#keep_up let status = self.#tick(ctx, &mut watch); (status, #due))
    }

    fn any_is_stopping(&self) -> Option<TokenStream> {
        let root = &self.machine.nodes[ROOT];
        root.can_be_stopping
            .then(|| any_is_stopping(&root.slow_stops))
    }

    pub(super) fn cells_impl(
        &self,
        generics: &TokenStream,
        ty: &TokenStream,
    ) -> Option<TokenStream> {
        let cells = &self.cells;
        (!cells.is_empty()).then(|| {
            code! {
                #[doc(hidden)]
                impl #generics __bt::Cells for #ty {
                    const CELLS: &'static [__bt::Cell] = &[#(#cells),*];
                }
            }
        })
    }

    pub(crate) fn subtrees(&self) -> impl Iterator<Item = CallId> {
        let values = self.tree.calls.iter().filter(|(_, call)| call.is_a_value());
        values.filter_map(|(id, call)| matches!(call.purpose, Purpose::Subtree).then_some(id))
    }

    /// Visits the inside of `node`, if that is a `subtree` which this tree's leaves hold.
    pub(super) fn walk_own_subtrees(&self) -> TokenStream {
        let is_own = |id: &CallId| self.tree.nodes[self.tree.calls[*id].node].part().is_none();
        let own = self.subtrees().filter(is_own);
        own.map(|id| self.walk_subtree(id))
            .chain(self.walk_parts())
            .collect()
    }

    fn walk_subtree(&self, id: CallId) -> TokenStream {
        let node = number(self.tree.calls[id].node.0);
        self.with_tree(id, |tree, named, context| {
            code_at!(self.span_of(id)=> if node == #node { __bt::Subtree::<#named>::walk(#tree, #context, visit); })
        })
    }

    /// Gives `then` a borrow of a subtree or of a part's leaves, and the type of its context twice:
    /// as far as it can be named, and as a `TypeOf`.
    pub(crate) fn with_tree(
        &self,
        id: CallId,
        then: impl FnOnce(TokenStream, TokenStream, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (call, context) = (&self.tree.calls[id], self.context());
        // An expression stores such a tree together with its view.
        let (named, inferred) = match call.view.as_ref().filter(|_| self.tree.item.is_some()) {
            Some(view) => {
                let values = self.dummy_bindings(call, true, &code!());
                (code!(_), type_of_view(view, &context, Some(&values)))
            }
            None => (context, code!(__bt::TypeOf::UNKNOWN)),
        };
        let ends = ends(&call.source.tokens);
        self.with_leaf("self", id, false, ends, |tree| then(tree, named, inferred))
    }
}
