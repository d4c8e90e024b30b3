//! The tick and the halt of a `Traced` tree, which never name the table of nodes.

use proc_macro2::{Literal, TokenStream};

use crate::emit::Emitter;
use crate::emit::names::routine_name;
use crate::plan::Job;

impl Emitter<'_> {
    /// `hosted_tick` is the body of a hosted tick, once there is a `watch`.
    pub(super) fn traced_method(&self, hosted_tick: &TokenStream) -> TokenStream {
        let (context, halt, tree_id) = (self.context(), routine_name(Job::Halt), self.tree_id());
        code! {
            __bt::with_trace! {
                #[inline]
                fn __traced(&mut self, ctx: &mut #context, call: __bt::trace::TracedCall<'_>) -> (__bt::Status, __bt::Due) {
                    let (is_halt, mut watch) = (call.is_halt, call.watch(#tree_id));
                    if is_halt {
                        self.#halt(ctx, &mut watch);
                        return (__bt::Success, __bt::Due::OnChange);
                    }
                    #hosted_tick
                }
            }
        }
    }

    /// A hash of all that a replay shows of the nodes, but for their lines and their spacing.
    ///
    /// A chip and a PC may be built by different compilers, so it is FNV-1a and not std's hash. Its
    /// 21 bits take three bytes in a trace.
    pub(crate) fn tree_id(&self) -> Literal {
        let texts = self.tree.nodes.values().map(|node| {
            let [label, pattern] =
                [&node.label, &node.pattern].map(|text| text.as_deref().unwrap_or_default());
            let (kind, arguments, children) = (&node.word, &node.arguments, node.children.len());
            format!("{pattern}=>{label}:{kind}({arguments}){children};")
        });
        let text: String = texts.collect();
        let bytes = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        Literal::u32_unsuffixed(hash >> 11)
    }
}
