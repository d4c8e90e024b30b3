//! The `bt!` nodes that do what each built-in node does.

use std::time::Duration;

use super::node::Node;
use super::tree::Translator;
use super::value::{Precedence, Rust};
use super::{Helper, text};
use crate::data::Type;
use crate::format::Format;
use crate::model::{Amount, Count, Counted, Kind, Loop, Outcome, Skips, Timed, Value};

impl Translator<'_, '_> {
    /// The reader has checked the number of children.
    pub(super) fn kind(&mut self, kind: &Kind, mut children: Vec<Node>) -> Node {
        match kind {
            Kind::Direct(head, Skips::WithBranch, _) => {
                let test = self.unskippable(
                    children.remove(0),
                    "failure",
                    "BehaviorTree.CPP has no branch for a skipped test",
                );
                children.insert(0, test);
                Node::new(head, Skips::WithBranch, children)
            }
            Kind::Direct(head, skips, _) => Node::new(head, *skips, children),
            Kind::Counted(which, count) => {
                Node::new(self.counted(*which, count), Skips::WithFirst, children)
            }
            // To BehaviorTree.CPP a timeout of 0 is none at all.
            Kind::Timed(Timed::Timeout, Amount::Fixed(Duration::ZERO)) => {
                self.note("a Timeout of 0 never expires, so it only passes the tick on");
                Node::new("sequence", Skips::WithAll, children)
            }
            Kind::Timed(which, time) => {
                Node::new(self.timed(*which, time), Skips::WithAny, children)
            }
            Kind::TryCatch { catch_on_halt } => {
                let node = Node::new("try_catch", Skips::WithAllButLast, children);
                if !catch_on_halt {
                    return node;
                }
                let text =
                    "catch_on_halt: bt! ticks nothing during a halt, so do the catch's work here";
                node.under(self.closure("on_halted", "", |this| this.todo_alone(text)))
            }
            Kind::Script(script) => {
                Node::leaf(self.closure("effect", "", |this| this.statements(script)))
            }
            Kind::ScriptCondition(script) => {
                let kind = if script.assigns() { "effect" } else { "cond" };
                Node::leaf(self.closure(kind, "", |this| this.test(script, false)))
            }
            Kind::Unset(key) => Node::leaf(self.closure("effect", "", |this| {
                let key = this.key(key);
                let unset = Rust::unset(&key.ty, &this.module.names).owned();
                format!("{} = {unset}", key.dereferenced().code)
            })),
            Kind::Set { key, value } => {
                Node::leaf(self.closure("effect", "", |this| this.set(key, value)))
            }
            Kind::Precondition { test, otherwise } => {
                let test = |this: &mut Self, negate| this.pure_test(test, negate);
                self.precondition(test, *otherwise, false, children)
            }
            Kind::Check {
                ty,
                sides,
                otherwise,
            } => {
                let test = |this: &mut Self, negate| this.check(ty, sides, negate);
                self.precondition(test, *otherwise, true, children)
            }
            Kind::Switch { variable, cases } => self.switch(variable, cases, children),
            Kind::Loop(each) => self.queue_loop(each, children),
            Kind::Updated { key, otherwise } => self.updated(key, *otherwise, children),
            Kind::Custom(custom) => self.custom(custom, children),
            Kind::Call(call) => self.call(call),
        }
    }

    fn counted(&mut self, which: Counted, count: &Amount<Count>) -> String {
        let kind = match which {
            Counted::Repeat => "repeat",
            Counted::Retry => "retry",
            Counted::Recovery => "recovery",
        };
        match count {
            Amount::Fixed(Count::Times(times)) => format!("{kind}({times})"),
            Amount::Fixed(Count::Forever) if which == Counted::Recovery => {
                format!("{kind}({})", u32::MAX)
            }
            Amount::Fixed(Count::Forever) => format!("{kind}(forever)"),
            Amount::Key(key) if which == Counted::Recovery && self.format() == Format::V4 => {
                self.read_through(kind, key, &Type::I64, Helper::Retries)
            }
            Amount::Key(key) => self.read_through(kind, key, &Type::I64, Helper::Count),
        }
    }

    fn timed(&mut self, which: Timed, time: &Amount<Duration>) -> String {
        self.timed_at.get_or_insert_with(|| self.at.clone());
        let kind = match which {
            Timed::Sleep => "sleep",
            Timed::Delay => "delay",
            Timed::Timeout => "timeout",
            Timed::Rate => "rate",
        };
        match (time, which) {
            (Amount::Fixed(time), _) => format!("{kind}({})", duration(*time)),
            (Amount::Key(key), Timed::Rate) => {
                self.read_through(kind, key, &Type::F64, Helper::Period)
            }
            (Amount::Key(key), Timed::Timeout) => {
                self.read_through(kind, key, &Type::I64, Helper::Deadline)
            }
            (Amount::Key(key), _) => self.read_through(kind, key, &Type::I64, Helper::Millis),
        }
    }

    /// The head `kind(|c| helper(c.key))`.
    fn read_through(&mut self, kind: &str, key: &str, ty: &Type, helper: Helper) -> String {
        self.closure(kind, "", |this| {
            match this.port_value(key, &Value::Key(key.to_owned()), ty) {
                Ok(value) => {
                    format!("{}({})", this.module.helper(helper), value.owned())
                }
                Err(cause) => this.todo_alone(&format!("read `{key}`: {cause}")),
            }
        })
    }

    fn precondition(
        &mut self,
        test: impl Fn(&mut Self, bool) -> String,
        otherwise: Outcome,
        every_tick: bool,
        mut children: Vec<Node>,
    ) -> Node {
        let options = if every_tick { ", every_tick" } else { "" };
        let mut gate =
            |kind, options, negate| self.closure(kind, options, |this| test(this, negate));
        let (head, skips) = match otherwise {
            Outcome::Failure if every_tick => (gate("guard", "", false), Skips::WithAny),
            Outcome::Failure => (gate("failure_if", options, true), Skips::WithAny),
            Outcome::Success => (gate("success_if", options, true), Skips::WithAny),
            Outcome::Skipped => (gate("skip_if", options, true), Skips::OnItsOwn),
            Outcome::Running if every_tick => {
                children.insert(0, Node::leaf(gate("cond", "", false)));
                children.push(Node::leaf("running"));
                ("while_do_else".into(), Skips::WithBranch)
            }
            Outcome::Running => {
                let test = Node::leaf(gate("wait_until", "", false));
                return wait_for(test, children);
            }
        };
        Node::new(head, skips, children)
    }

    fn set(&mut self, key: &str, value: &Value) -> String {
        let target = self.key(key).dereferenced();
        match self.port_value(key, value, &target.ty) {
            Ok(value) => format!("{} = {}", target.code, value.owned()),
            Err(cause) => self.todo_alone(&format!("set `{key}`: {cause}")),
        }
    }

    fn queue_loop(&mut self, each: &Loop, children: Vec<Node>) -> Node {
        let key = each
            .queue
            .key()
            .map(|key| (key, self.module.types.key(self.id, self.item.resolve(key))));
        let item = match key.map(|(_, typed)| &typed.ty) {
            Some(Type::List(item)) => (**item).clone(),
            _ => each.item.clone(),
        };
        let list = item.clone().list();
        let emptied = key
            .filter(|(_, typed)| typed.is_queue && typed.ty == list)
            .map(|(key, _)| key);
        let mut steps = Vec::new();
        let mut copy = None;
        if let Some(key) = emptied {
            self.note(&format!(
                "the loop empties `{key}`, as it would a SharedQueue; \
                 if that was a vector, loop over a copy"
            ));
        } else {
            let left = self.variable(
                "queue",
                Rust::unset(&list, &self.module.names),
                "What a loop has yet to visit.".to_owned(),
            );
            steps.push(Node::leaf(self.closure(
                "effect",
                "",
                |this| match this.port_value("queue", &each.queue, &list) {
                    Ok(items) => format!("{} = {}", left.code, items.owned()),
                    Err(cause) => this.todo_alone(&format!(
                        "fill `{}` from the loop's queue: {cause}",
                        left.code
                    )),
                },
            )));
            copy = Some(left);
        }
        let head = self.closure("repeat_while", "", |this| {
            let queue = emptied
                .map(|key| this.key(key))
                .or(copy)
                .map(|queue| queue.code)
                .unwrap_or_default();
            this.take_next(&queue, item, each.output.as_deref())
        });
        let rounds = Node::new(head, Skips::Never, children);
        match each.if_empty {
            Outcome::Success => steps.push(rounds),
            Outcome::Failure => steps.push(rounds.under("force_failure")),
            Outcome::Running => steps.push(Node::new(
                "keep_running_until_failure",
                Skips::Never,
                vec![rounds],
            )),
            Outcome::Skipped => {
                steps.push(rounds);
                return Node::new(
                    "if_then_else",
                    Skips::WithBranch,
                    vec![in_sequence(steps), skipped()],
                );
            }
        }
        in_sequence(steps)
    }

    fn take_next(&mut self, queue: &str, item: Type, output: Option<&str>) -> String {
        let mut step = format!("{queue}.remove(0)");
        if let Some(output) = output {
            let target = self.key(output);
            match self.convert(Rust::atom(step, item), &target.ty) {
                Ok(next) => step = format!("{} = {}", target.dereferenced().code, next.owned()),
                Err(cause) => {
                    return self.todo_alone(&format!(
                        "move the next of `{queue}` to `{output}`: {cause}"
                    ));
                }
            }
        }
        text::braced([
            format!("let has_next = !{queue}.is_empty();"),
            format!("if has_next {{ {step}; }}"),
            "has_next".to_owned(),
        ])
    }

    fn updated(&mut self, key: &str, otherwise: Option<Outcome>, mut children: Vec<Node>) -> Node {
        let unset = Rust::unset(self.key_type(key), &self.module.names);
        let seen = self.variable(
            &format!("seen {key}"),
            unset,
            format!("What `{key}` held when a node last looked."),
        );
        let mut changed = |kind, options| {
            self.closure(kind, options, |this| {
                let now = this.key(key);
                let (seen, copy, now) = (&seen.code, now.owned(), now.operand(Precedence::Prefix));
                format!("std::mem::replace(&mut {seen}, {copy}) != {now}")
            })
        };
        match otherwise {
            None => Node::leaf(changed("effect", "")),
            Some(Outcome::Running) => wait_for(Node::leaf(changed("wait_until", "")), children),
            Some(_) => {
                children.insert(0, Node::leaf(changed("effect", "")));
                children.push(skipped());
                Node::new("if_then_else", Skips::WithBranch, children)
            }
        }
    }
}

/// The wait, then the child. A `sequence` would hide the child's skip.
fn wait_for(wait: Node, mut children: Vec<Node>) -> Node {
    children.insert(0, wait);
    Node::new("if_then_else", Skips::WithBranch, children)
}

fn in_sequence(mut steps: Vec<Node>) -> Node {
    if steps.len() == 1 {
        steps.remove(0)
    } else {
        Node::new("sequence", Skips::WithAll, steps)
    }
}

fn skipped() -> Node {
    Node::new(
        "skip_if(|_| true)",
        Skips::OnItsOwn,
        vec![Node::leaf("success")],
    )
}

fn duration(time: Duration) -> String {
    let Ok(nanos) = u64::try_from(time.as_nanos()) else {
        return "Duration::MAX".to_owned();
    };
    match nanos.saturating_add(500) / 1_000 {
        micros if micros % 1_000_000 == 0 => format!("{}s", micros / 1_000_000),
        micros if micros % 1_000 == 0 => format!("{}ms", micros / 1_000),
        micros => format!("{micros}us"),
    }
}
