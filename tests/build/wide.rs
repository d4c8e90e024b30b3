//! Writes trees of 300 actions, each as a function that returns one.

pub(crate) fn trees() -> String {
    let actions: Vec<_> = (0..300).map(|n| format!("action(Member({n}))")).collect();
    let arms = actions.iter().enumerate().map(|(n, action)| match n {
        299 => format!("_ => {action}"),
        _ => format!("{n} => {action}"),
    });
    let arms: Vec<_> = arms.collect();
    let sequences = |nodes: &[String], width| -> Vec<_> {
        nodes
            .chunks(width)
            .map(|nodes| parent("sequence", nodes))
            .collect()
    };
    let groups = sequences(&sequences(&actions, 5), 6);

    [
        item("sequence", &parent("sequence", &actions)),
        expression("nested", &parent("sequence", &groups)),
        item(
            "sequence_with_memory",
            &parent("sequence_with_memory", &actions),
        ),
        expression(
            "reactive_fallback",
            &parent("reactive_fallback(halt_after)", &actions),
        ),
        item("parallel", &parent("parallel(success = 257)", &actions)),
        item("round_robin", &parent("round_robin", &actions)),
        expression("switch", &parent("switch(|crowd| crowd.chosen)", &arms)),
        item("control", &parent("control(Chosen)", &actions)),
    ]
    .concat()
}

fn parent(head: &str, children: &[String]) -> String {
    format!("{head} {{\n{}\n}}", children.join(",\n"))
}

fn item(name: &str, root: &str) -> String {
    function(
        name,
        &format!("bt! {{ tree Wide for Crowd {{ {root} }} }}\nWide::new()"),
    )
}

fn expression(name: &str, root: &str) -> String {
    function(name, &format!("bt! {{ for Crowd {{ {root} }} }}"))
}

fn function(name: &str, body: &str) -> String {
    format!(
        "#[allow(clippy::too_many_lines)]\nfn {name}() -> impl Behavior<Crowd> {{\n{body}\n}}\n"
    )
}
