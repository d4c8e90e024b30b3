//! Proving that the value of a `let` is there for the nodes after it.
//!
//! The later nodes are ticked once the node after the `=` has succeeded or been skipped. So from the
//! leaf up, this finds the results that each decorator can give when the leaf has not just succeeded.

use crate::diagnostics::Diagnostics;
use crate::lower::{Flow, Machine, Next, Step};
use crate::outcome::Outcome::{Skipped, Success};
use crate::outcome::Outcomes;
use crate::resolve::{Tree, Value};

pub(super) fn check(tree: &Tree, machine: &Machine, diagnostics: &mut Diagnostics) {
    for (_, value) in tree.own_values() {
        let &Value {
            name: Some(ref name),
            call: Some(call),
            source,
            owner,
            ..
        } = value
        else {
            continue;
        };
        let leaf = tree.calls[call].node;
        let decorators = tree.ancestors(leaf).take_while(|&above| above >= source);
        let (mut results, mut culprit) = (Outcomes::from_fn(|result| result != Success), None);
        results[Skipped] = false;
        for decorator in decorators.filter(|_| owner != source) {
            if machine.nodes[decorator].notes.is_mistake {
                culprit = None;
                break;
            }
            results = results_without_value(&machine.nodes[decorator], results);
            culprit = (results[Success] || results[Skipped]).then(|| culprit.unwrap_or(decorator));
        }
        if let Some(culprit) = culprit {
            let word = &tree.nodes[culprit].word;
            let how = if results[Success] {
                "succeed"
            } else {
                "be skipped"
            };
            diagnostics.error(
                word,
                format!(
                    "because of `{word}`, this can {how} when its leaf has not just given `{name}`, \
                     and the nodes after it would have no value"
                ),
                format!("put `{word}` around the whole sequence, or have the closure give a default"),
            );
        }
    }
}

/// The results that a decorator can give with no new value, given those that its child can.
fn results_without_value(flow: &Flow, of_child: Outcomes) -> Outcomes {
    let (mut results, mut seen) = (Outcomes::default(), flow.graph.steps.map(|_| false));
    let mut pending = vec![flow.graph.start, flow.graph.resume];
    while let Some(next) = pending.pop() {
        match next {
            _ if !flow.possible.contains(next) => {}
            Next::End(result) => results[result] = true,
            Next::Step(id) if !std::mem::replace(&mut seen[id], true) => {
                match &flow.graph.steps[id] {
                    Step::Child { on, at_once, .. } => {
                        let at_once = at_once.filter(|&(result, _)| of_child[result]);
                        pending.extend(of_child.members().map(|result| on[result]));
                        pending.extend(at_once.map(|(_, next)| next));
                    }
                    step => pending.extend(step.targets()),
                }
            }
            _ => {}
        }
    }
    results
}
