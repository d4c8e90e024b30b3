//! Each function of a routine as a method.

use proc_macro2::{Ident, TokenStream};

use super::jumps::{Jumps, Unit};
use crate::emit::{Emitter, ident, number};
use crate::plan::{Job, KeyArray};

impl Emitter<'_> {
    /// Every routine, as methods. `context` declares `__C` if that is needed.
    pub(crate) fn methods(&self, context: &TokenStream, where_clause: &TokenStream) -> TokenStream {
        let ty = self.context();
        let declare = |name: &Ident, parameters: &TokenStream, output: &TokenStream| code!(fn #name<#context __W: __bt::Watch>(&mut self, ctx: &mut __bt::Context<#ty>, watch: &mut __W, #parameters) #output #where_clause);
        let mut methods = self
            .any_subtree_is_slow(context, where_clause)
            .unwrap_or_default();
        methods.extend(self.keep_subtrees_up_method(context, where_clause));
        // Only a caller keeps a tree up, and a twin has none.
        let routines = self.code.routines.iter();
        for routine in routines.filter(|routine| !self.is_twin || routine.job != Job::KeepUp) {
            let jumps = Jumps::of(routine);
            methods.extend((jumps.units.iter()).map(|unit| self.unit(&jumps, unit, declare)));
        }
        methods
    }

    /// Without optimization, a tick that is forced inline would only take stack.
    pub(crate) fn inline_tick(&self) -> TokenStream {
        if !self.code.forces_inlining {
            return code!(#[inline]);
        }
        code! {
            #[cfg_attr(debug_assertions, inline)]
            #[cfg_attr(not(debug_assertions), inline(always))]
        }
    }

    fn unit(
        &self,
        jumps: &Jumps<'_>,
        unit: &Unit,
        declare: impl Fn(&Ident, &TokenStream, &TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (job, is_first) = (jumps.routine.job, unit.functions.start == 0);
        let functions = &jumps.routine.functions[unit.functions.clone()];
        let (result, output) = if matches!(job, Job::Tick | Job::TickChild(_)) {
            (code!(__bt::Status), code!(-> __bt::Status))
        } else {
            (code!(()), code!())
        };
        let key_count = number(jumps.routine.keys);
        let at = unit.takes_at.then(|| (code!(at), code!(__bt::u32)));
        let index = job
            .takes_argument()
            .then(|| (code!(index), code!(__bt::u32)));
        let keys = (code!(keys), code!(&mut [__bt::u32; #key_count]));
        let borrowed = (unit.keys == KeyArray::Borrowed).then(|| keys.clone());
        let (names, types): (Vec<_>, Vec<_>) =
            [at, index.clone(), borrowed].into_iter().flatten().unzip();
        // As one tuple, they can be passed through `Watch::apart` and `Watch::far`.
        let parameters = if is_first {
            code!(#(#names: #types),*)
        } else {
            code!((#(#names,)*): (#(#types,)*))
        };
        let signature = declare(&unit.name, &parameters, &output);
        let inline = match (is_first, job) {
            // A control's `start` and `tick` both call its children, so LLVM may inline those in neither.
            (true, Job::Tick | Job::TickChild(_)) if functions[0].may_be_inlined => {
                self.inline_tick()
            }
            _ if is_first || functions[0].may_be_inlined => code!(#[inline]),
            _ => code!(#[inline(never)]),
        };
        let count = number(functions[0].locals);
        let has_locals = functions[0].locals > 0;
        let locals = has_locals.then(|| code!(let mut locals: [__bt::u32; #count] = [0; #count];));
        let own_keys = (unit.keys == KeyArray::Own).then(|| jumps.new_keys());
        let own_keys = own_keys.into_iter();
        let locals = code!(#locals #(let keys = #own_keys;)*);
        let first_at = if unit.takes_at { code!(at) } else { code!(0) };

        if let [only] = functions {
            let mut body = jumps.write(self, unit, only.blocks.clone());
            if unit.loops {
                body = code!(let mut at = #first_at; 'again: loop { #body });
            }
            return code!(#inline #signature { #locals #body });
        }

        let shared_locals = has_locals.then(|| code!(locals: &mut [__bt::u32; #count],));
        let lent_locals = has_locals.then(|| code!(&mut locals,));
        let keys = (unit.keys != KeyArray::Unused).then_some(keys);
        let (names, types): (Vec<_>, Vec<_>) = [index, keys].into_iter().flatten().unzip();
        let members = functions.iter().enumerate().map(|(position, function)| {
            let name = ident(&format!("{}_trampoline_{position}", unit.name));
            let signature = declare(
                &name,
                &code!(at: __bt::u32, #shared_locals #(#names: #types),*),
                &code!(-> __bt::ControlFlow<#result, __bt::u32>),
            );
            let landings = unit.landings_in(&function.blocks);
            let (first, last) = (number(landings.start), number(landings.end - 1));
            let is_last = position + 1 == functions.len();
            let range = if is_last {
                code!(_)
            } else {
                code!(#first..=#last)
            };
            let body = jumps.write(self, unit, function.blocks.clone());
            (
                code!(#range => self.#name(ctx, watch, at, #lent_locals #(#names),*)),
                code!(#[inline(never)] #signature { #body }),
            )
        });
        let (arms, members): (Vec<_>, Vec<_>) = members.unzip();
        code! {
            #inline
            #signature {
                #locals
                let mut at: __bt::u32 = #first_at;
                loop {
                    let flow = match at { #(#arms,)* };
                    match flow {
                        __bt::Continue(next) => at = next,
                        __bt::Break(result) => return result,
                    }
                }
            }

            #(#members)*
        }
    }
}
