// Translated from awkward.xml by bt-convert, and now yours to edit.
// The checksum 44d84527 tells bt-convert whether this file has been edited.
//
// Names and text that would be code, or would clash with it, if they were copied as they are.

use bt_runtime::prelude::*;
use bt_runtime::{Children, Control};

bt! {
    // */ } fn main() { \u{202e} ```
    /// The tree `2nd Größe / test`.
    pub tree Tree2ndGrosseTest for Blackboard {
        "say \"hi\"\n\\ }": sequence {
            // ! not a doc comment
            // } compile_error!("comment");
            // Note: _typo="1" means nothing to `Status` in format 4, and is ignored.
            // Note: the script computes a value that nothing uses.
            on_failure(|c| _ = c.slip == 1) {
                on_success(|c| _ = c.slip == 1) {
                    action(
                        StatusNode,
                        on = |c| &mut StatusNodePorts2 {
                            robot: &mut c.robot,
                            type_: &mut c.self_,
                            type_2: &mut c.self_2,
                            robot_: &mut c.robot_,
                        },
                    )
                }
            },
            action(
                StatusNode2,
                on = |c| &mut StatusNode2Ports {
                    robot: &mut c.robot,
                    text: "\"); compile_error!(\"literal",
                },
            ),
            action(
                QianJin,
                on = |c| &mut QianJinPorts {
                    robot: &mut c.robot,
                    su_du: &mut c.su_du,
                },
            ),
            action(
                StatusNodePorts,
                on = |c| &mut StatusNodePortsPorts {
                    robot: &mut c.robot,
                    size: &mut c.key_0,
                    other: &mut c.key_,
                },
            ),
            action(
                Typed,
                on = |c| &mut TypedPorts {
                    robot: &mut c.robot,
                    number: Some("{{many}} or none"),
                    out_a: Some(&mut c.twice),
                    out_b: Some(todo!(
                        "the port `out_b` writes `twice`, and so does another port of the node"
                    )),
                    pose: None,
                },
            ),
            // Note: `out_a` is given the literal `nowhere`, so what the node writes to it is lost.
            skip_if(|_| todo!("translate the script `twice := 1`: a gate cannot assign")) {
                action(
                    Typed,
                    on = |c| &mut TypedPorts {
                        robot: &mut c.robot,
                        number: Some("x{y}"),
                        out_a: Some(&mut "nowhere".to_owned()),
                        out_b: None,
                        pose: None,
                    },
                )
            },
            effect(|c| c.lost = c.pose + 1.0),
            cond(|_| {
                todo!(
                    "translate the script `'{{{{x}}}} {{y}}' == 1`: `{{{{x}}}} {{y}}` cannot be read as `f64`"
                )
            }),
            action(
                Typed,
                on = |c| &mut TypedPorts {
                    robot: &mut c.robot,
                    number: None,
                    out_a: None,
                    out_b: None,
                    pose: Some(todo!(
                        "the port `pose`: `f64` cannot be converted to `OptionValue`"
                    )),
                },
            ),
            // Note: the loop empties `list`, as it would a SharedQueue; if that was a vector, loop
            // over a copy.
            skip_if(|c| c.list == Vec::<i64>::new()) {
                repeat_while(|c| {
                    let has_next = !c.list.is_empty();
                    if has_next {
                        c.list.remove(0);
                    }
                    has_next
                }) {
                    success
                }
            },
            // Note: `Parallel` became a stub, because `success_count` comes from the blackboard,
            // and bt! needs it at compile time.
            control(ParallelInTree2ndGrosseTest::new(|c| ParallelPorts {
                robot: &mut c.robot,
                success_count: &mut c.needed,
            })) {
                success
            },
            // Note: `ManualSelector` became a stub, because it asks a person at a terminal.
            // Note: a control's child cannot be skipped, so a skip counts as success here.
            control(ManualSelectorInTree2ndGrosseTest::new(|c| {
                ManualSelectorPorts {
                    robot: &mut c.robot,
                }
            })) {
                if_skipped(success) {
                    skip_if(|_| true) { action(VecNode, on = |c| &mut c.robot) }
                }
            },
            on_halted(|_| {
                todo!("catch_on_halt: bt! ticks nothing during a halt, so do the catch's work here")
            }) {
                try_catch {
                    action(VecNode, on = |c| &mut c.robot),
                    subtree(VecTree::new(), on = |c| &mut c.robot),
                }
            },
        }
    }
}

/// [`Parallel`], with a function that finds its ports in this tree's context.
type ParallelInTree2ndGrosseTest = Parallel<for<'a> fn(&'a mut Blackboard) -> ParallelPorts<'a>>;

/// [`ManualSelector`], with a function that finds its ports in this tree's context.
type ManualSelectorInTree2ndGrosseTest =
    ManualSelector<for<'a> fn(&'a mut Blackboard) -> ManualSelectorPorts<'a>>;

bt! {
    /// The tree `Vec`.
    pub tree VecTree for Robot {
        action(VecNode)
    }
}

/// What the nodes act on. Add your hardware, clients and state.
#[derive(Default)]
pub struct Robot {}

/// The blackboard of [`Tree2ndGrosseTest`].
#[derive(Default)]
pub struct Blackboard {
    pub robot: Robot,
    /// `0` in the XML. Type guessed.
    pub key_0: Value0,
    /// `?` in the XML. Type guessed.
    pub key_: Value,
    /// `Self` in the XML. Type guessed.
    pub self_2: SelfValue,
    /// Type guessed.
    pub list: Vec<i64>,
    /// Type guessed.
    pub lost: f64,
    /// Type guessed.
    pub needed: Needed,
    /// No node writes it. Type guessed.
    pub pose: f64,
    /// `robot` in the XML. Type guessed.
    pub robot_: RobotValue,
    /// `self` in the XML. Type guessed.
    pub self_: SelfValue2,
    /// No node writes it. Type guessed.
    pub slip: i64,
    /// Type guessed.
    pub twice: String,
    /// `速度` in the XML. Type guessed.
    pub su_du: SuDu,
}

/// Stands in for `ns::Option`. Replace it with your own type.
pub type OptionValue = String;

/// Type guessed: the XML does not show what `0` holds.
pub type Value0 = String;

/// Type guessed: the XML does not show what `?` holds.
pub type Value = String;

/// Type guessed: the XML does not show what `Self` holds.
pub type SelfValue = String;

/// Type guessed: the XML does not show what `needed` holds.
pub type Needed = String;

/// Type guessed: the XML does not show what `robot` holds.
pub type RobotValue = String;

/// Type guessed: the XML does not show what `self` holds.
pub type SelfValue2 = String;

/// Type guessed: the XML does not show what `速度` holds.
pub type SuDu = String;

/// The action `Status`.
pub struct StatusNode;

pub struct StatusNodePorts2<'a> {
    pub robot: &'a mut Robot,
    /// Input and output `type`. Direction and type guessed.
    pub type_: &'a mut SelfValue2,
    /// Input and output `Type`. Direction and type guessed.
    pub type_2: &'a mut SelfValue,
    /// Input and output `robot`. Direction and type guessed.
    pub robot_: &'a mut RobotValue,
}

impl Action<StatusNodePorts2<'_>> for StatusNode {
    fn tick(&mut self, _ports: &mut StatusNodePorts2<'_>) -> Status {
        todo!("StatusNode")
    }
}

/// The action `status`.
pub struct StatusNode2;

pub struct StatusNode2Ports<'a> {
    pub robot: &'a mut Robot,
    /// Input. Direction and type guessed.
    pub text: &'a str,
}

impl Action<StatusNode2Ports<'_>> for StatusNode2 {
    fn tick(&mut self, _ports: &mut StatusNode2Ports<'_>) -> Status {
        todo!("StatusNode2")
    }
}

/// The action `前进`.
pub struct QianJin;

pub struct QianJinPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input and output `速度`. Direction and type guessed.
    pub su_du: &'a mut SuDu,
}

impl Action<QianJinPorts<'_>> for QianJin {
    fn tick(&mut self, _ports: &mut QianJinPorts<'_>) -> Status {
        todo!("QianJin")
    }
}

/// The action `StatusNodePorts`.
pub struct StatusNodePorts;

pub struct StatusNodePortsPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input and output. Direction and type guessed.
    pub size: &'a mut Value0,
    /// Input and output. Direction and type guessed.
    pub other: &'a mut Value,
}

impl Action<StatusNodePortsPorts<'_>> for StatusNodePorts {
    fn tick(&mut self, _ports: &mut StatusNodePortsPorts<'_>) -> Status {
        todo!("StatusNodePorts")
    }
}

/// The action `Typed`. No tree connects its `never`.
pub struct Typed;

pub struct TypedPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input: \`\`\` compile_error!("doctest"); \[link\] \<b\>. Type guessed.
    pub number: Option<&'a str>,
    /// Output. Type guessed.
    pub out_a: Option<&'a mut String>,
    /// Output. Type guessed.
    pub out_b: Option<&'a mut String>,
    /// Input.
    pub pose: Option<&'a OptionValue>,
}

impl Action<TypedPorts<'_>> for Typed {
    fn tick(&mut self, _ports: &mut TypedPorts<'_>) -> Status {
        todo!("Typed")
    }
}

/// The control `Parallel`.
pub struct Parallel<F> {
    ports: F,
}

pub struct ParallelPorts<'a> {
    pub robot: &'a mut Robot,
    /// Input and output. Direction and type guessed.
    pub success_count: &'a mut Needed,
}

impl<F> Parallel<F> {
    pub fn new(ports: F) -> Self {
        Self { ports }
    }
}

impl<C, F> Control<C> for Parallel<F>
where
    F: Fn(&mut C) -> ParallelPorts<'_>,
{
    fn tick(&mut self, ctx: &mut C, _children: &mut impl Children<C>) -> Status {
        let _ports = (self.ports)(ctx);
        todo!("Parallel")
    }
}

/// The control `ManualSelector`.
pub struct ManualSelector<F> {
    ports: F,
}

pub struct ManualSelectorPorts<'a> {
    pub robot: &'a mut Robot,
}

impl<F> ManualSelector<F> {
    pub fn new(ports: F) -> Self {
        Self { ports }
    }
}

impl<C, F> Control<C> for ManualSelector<F>
where
    F: Fn(&mut C) -> ManualSelectorPorts<'_>,
{
    fn tick(&mut self, ctx: &mut C, _children: &mut impl Children<C>) -> Status {
        let _ports = (self.ports)(ctx);
        todo!("ManualSelector")
    }
}

/// The action `Vec`.
pub struct VecNode;

impl Action<Robot> for VecNode {
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        todo!("VecNode")
    }
}
