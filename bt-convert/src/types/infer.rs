//! Collects the evidence for each type from models, literals, connections and scripts.
//!
//! A wrong guess is never fatal: where two types meet, the emitter converts or leaves a `todo!()`.

use std::collections::HashMap;

use super::slots::{Evidence, Slot, Slots, Suggestion};
use super::{Holder, Opaque, Type, Typed, Types, cpp, type_of};
use crate::link::{Item, ItemId};
use crate::model::{Amount, Custom, Kind, Node, Program, Timed, Value};
use crate::palette::PortModel;
use crate::script::{Expr, Family, Literal, Operator, Prefix, Script};
use crate::stubs::Stubs;

/// A type travels at least one assignment per round. Longer chains against the order of the file
/// end in a conversion.
const ROUNDS: usize = 16;

pub(crate) fn infer(program: &Program, stubs: &Stubs, items: &[Item]) -> Types {
    let mut inference = Inference::new(program, stubs, items);
    let nodes: Vec<(ItemId, &Node)> = (items.iter().enumerate())
        .flat_map(|(id, item)| {
            program.trees[item.tree]
                .root
                .walk()
                .map(move |node| (id, node))
        })
        .collect();
    for &(item, node) in &nodes {
        inference.connect(item, node);
    }
    inference.read_scripts(&nodes, Evidence::firm);
    inference.connect_inputs();
    inference.read_scripts(&nodes, Evidence::likely);
    inference.finish()
}

struct Inference<'a> {
    stubs: &'a Stubs,
    items: &'a [Item],
    slots: Slots,
    by_holder: HashMap<Holder, Slot>,
    /// The name in the XML, by slot.
    names: Vec<&'a str>,
    /// Keys, and the input ports that read them.
    inputs: Vec<(Slot, Slot)>,
    /// How much of the evidence the current pass over the scripts trusts.
    resolve: fn(&Evidence) -> Option<Type>,
    has_changed: bool,
}

impl<'a> Inference<'a> {
    fn new(program: &Program, stubs: &'a Stubs, items: &'a [Item]) -> Self {
        let (mut slots, mut by_holder, mut names) = (Slots::default(), HashMap::new(), Vec::new());
        let mut add = |holder, name: &'a str, model: Option<&PortModel>| {
            let spelling = model.and_then(|model| model.cpp_type.as_deref());
            let evidence = Evidence {
                declared: spelling.and_then(cpp::parse),
                is_vector: spelling.is_some_and(cpp::is_vector),
                ..Evidence::default()
            };
            by_holder.insert(holder, slots.add(evidence));
            names.push(name);
        };
        // Callers come first, so that a type is named after the outermost key that has it.
        for (id, item) in items.iter().enumerate().rev() {
            let model = program.trees[item.tree].model.as_deref();
            for name in item.keys.keys() {
                add(
                    Holder::Key(id, name.clone()),
                    name,
                    model.and_then(|model| model.port(name)),
                );
            }
        }
        for (stub, ports) in stubs.all.iter().map(|stub| &stub.ports).enumerate() {
            for (index, port) in ports.iter().enumerate() {
                add(
                    Holder::Port { stub, port: index },
                    &port.name,
                    port.model.as_ref(),
                );
            }
        }
        Self {
            stubs,
            items,
            slots,
            by_holder,
            names,
            inputs: Vec::new(),
            resolve: Evidence::firm,
            has_changed: false,
        }
    }

    fn key(&self, item: ItemId, name: &str) -> Slot {
        self.by_holder[&Holder::Key(item, self.items[item].resolve(name).to_owned())]
    }

    fn give(&mut self, slot: Slot, item: ItemId, value: &Value) {
        match value {
            Value::Key(key) => self.slots.unite(slot, self.key(item, key)),
            Value::Literal(text) => _ = self.slots.sample(slot, text),
        }
    }

    fn connect(&mut self, item: ItemId, node: &Node) {
        match &node.kind {
            Kind::Custom(custom) => self.connect_ports(item, custom),
            Kind::Call(call) => {
                let link = &self.items[item].links[&call.number];
                for (name, value) in &link.supplied {
                    self.give(self.key(link.callee, name), item, value);
                }
            }
            Kind::Timed(Timed::Rate, Amount::Key(key)) => {
                self.suggest(item, key, Suggestion::Like(Type::F64));
            }
            Kind::Counted(_, Amount::Key(key)) | Kind::Timed(_, Amount::Key(key)) => {
                self.suggest(item, key, Suggestion::Like(Type::I64));
            }
            Kind::Switch { variable, cases } => {
                let values = || [variable].into_iter().chain(cases);
                if let Some(key) = values().find_map(Value::key) {
                    self.suggest(item, key, Suggestion::Scalar);
                    values().for_each(|value| self.give(self.key(item, key), item, value));
                }
            }
            Kind::Loop(each) => {
                if let Some(queue) = each.queue.key() {
                    self.slots
                        .store(self.key(item, queue), each.item.clone().list());
                }
                if let Some(output) = &each.output {
                    self.slots.store(self.key(item, output), each.item.clone());
                }
            }
            _ => {}
        }
        for expr in node.scripts().flat_map(Script::walk) {
            if let Expr::Assign(target, value) = expr
                && let Expr::Key(source) = &**value
            {
                self.slots
                    .unite(self.key(item, target), self.key(item, source));
            }
        }
    }

    fn connect_ports(&mut self, item: ItemId, custom: &Custom) {
        let stub = self.stubs.index_of(custom);
        for (index, port) in self.stubs.all[stub].ports.iter().enumerate() {
            let slot = self.by_holder[&Holder::Port { stub, port: index }];
            match port.value(custom) {
                Some(Value::Key(key)) if !port.is_written() => {
                    self.inputs.push((self.key(item, &key), slot));
                }
                Some(value) => self.give(slot, item, &value),
                None => {}
            }
            if port.is_ever_blank {
                self.slots.suggest(slot, Suggestion::Printed);
            }
        }
    }

    /// An input takes its type from the keys that it reads, but imposes its own only on a key that
    /// has none. Otherwise one port that logs both a count and a name would make both text.
    fn connect_inputs(&mut self) {
        let inputs = std::mem::take(&mut self.inputs).into_iter();
        let (untyped, typed): (Vec<_>, Vec<_>) =
            inputs.partition(|&(key, _)| self.slots.evidence(key).likely().is_none());
        for (key, port) in untyped {
            self.slots.unite(key, port);
        }
        for &(key, port) in &typed {
            if let Some(ty) = self.slots.evidence(key).likely() {
                self.slots.store(port, ty);
            }
        }
        for (key, port) in typed {
            let (evidence, Some(wanted)) =
                (self.slots.evidence(key), self.slots.evidence(port).likely())
            else {
                continue;
            };
            let is_open = evidence.declared.is_none() && evidence.stored.is_none();
            let readers_agree = match &evidence.suggested {
                Some(Suggestion::Like(Type::Text)) => {
                    evidence.samples.is_some() && self.slots.evidence(port).declared.is_some()
                }
                Some(Suggestion::Like(_) | Suggestion::Scalar) => wanted.is_scalar(),
                Some(Suggestion::Printed) | None => true,
            };
            if evidence.likely().as_ref() == Some(&wanted)
                || (is_open && readers_agree && evidence.samples_fit(&wanted))
            {
                self.slots.unite(key, port);
            }
        }
    }

    fn read_scripts(&mut self, nodes: &[(ItemId, &Node)], resolve: fn(&Evidence) -> Option<Type>) {
        self.resolve = resolve;
        for _ in 0..ROUNDS {
            self.has_changed = false;
            for &(item, node) in nodes {
                for result in node.tests().filter_map(|test| test.statements.last()) {
                    self.read_as(item, result, &Suggestion::Like(Type::Bool));
                }
                for expr in node.scripts().flat_map(Script::walk) {
                    self.read_operands(item, expr);
                }
            }
            if !self.has_changed {
                return;
            }
        }
    }

    fn type_of(&self, item: ItemId, expr: &Expr) -> Option<Type> {
        type_of(expr, &|key| {
            (self.resolve)(self.slots.evidence(self.key(item, key)))
        })
    }

    fn suggest(&mut self, item: ItemId, key: &str, suggestion: Suggestion) {
        self.has_changed |= self.slots.suggest(self.key(item, key), suggestion);
    }

    fn read_as(&mut self, item: ItemId, expr: &Expr, suggestion: &Suggestion) {
        match expr {
            Expr::Key(key) => self.suggest(item, key, suggestion.clone()),
            Expr::Choice(parts) => parts[1..]
                .iter()
                .for_each(|part| self.read_as(item, part, suggestion)),
            _ => {}
        }
    }

    fn read_operands(&mut self, item: ItemId, expr: &Expr) {
        let suggestion = Suggestion::Like(match expr {
            Expr::Literal(_) | Expr::Key(_) => return,
            Expr::Assign(key, value) => return self.assign(item, key, value),
            Expr::Choice(parts) => {
                self.read_as(item, expr, &Suggestion::Scalar);
                return self.read_as(item, &parts[0], &Suggestion::Like(Type::Bool));
            }
            Expr::Unary(Prefix::Not, _) => Type::Bool,
            Expr::Unary(Prefix::Complement, _) => Type::I64,
            Expr::Unary(Prefix::Negate, _) => Type::F64,
            Expr::Binary(operator, left, right) => match operator.family() {
                Family::Logic => Type::Bool,
                Family::Bits => Type::I64,
                Family::Arithmetic if self.is_joining_text(item, *operator, [left, right]) => {
                    Type::Text
                }
                Family::Arithmetic => Type::F64,
                Family::Concatenation => {
                    return [left, right]
                        .into_iter()
                        .for_each(|side| self.read_as(item, side, &Suggestion::Printed));
                }
                Family::Equality | Family::Order => {
                    self.compare(item, operator.family(), left, right);
                    return self.compare(item, operator.family(), right, left);
                }
            },
        });
        for operand in expr.operands() {
            self.read_as(item, operand, &suggestion);
        }
    }

    fn is_joining_text(&self, item: ItemId, operator: Operator, sides: [&Expr; 2]) -> bool {
        operator == Operator::Add
            && sides
                .iter()
                .any(|side| self.type_of(item, side) == Some(Type::Text))
    }

    fn compare(&mut self, item: ItemId, family: Family, side: &Expr, other: &Expr) {
        let suggestion = match (family, self.type_of(item, other)) {
            // `battery < 20` does not say that the battery's level is whole.
            (Family::Order, None | Some(Type::Bool | Type::Int(_))) => Suggestion::Like(Type::F64),
            (_, None) => Suggestion::Scalar,
            (_, Some(ty)) => Suggestion::Like(ty),
        };
        self.read_as(item, side, &suggestion);
    }

    fn assign(&mut self, item: ItemId, key: &str, value: &Expr) {
        let slot = self.key(item, key);
        match value {
            Expr::Key(_) => {}
            Expr::Literal(Literal::Untyped(text)) => {
                self.has_changed |= self.slots.sample(slot, text);
                self.suggest(item, key, Suggestion::Printed);
            }
            // A string is also how a script writes a list or a pose, which a port may go on to say.
            Expr::Literal(Literal::Text(text)) => {
                self.has_changed |= self.slots.sample(slot, text);
                self.suggest(item, key, Suggestion::Like(Type::Text));
            }
            _ => match self.type_of(item, value) {
                Some(ty) => self.has_changed |= self.slots.store(slot, ty),
                None => self.suggest(item, key, Suggestion::Scalar),
            },
        }
    }

    fn finish(self) -> Types {
        let mut class_names = HashMap::new();
        for (slot, &name) in self.names.iter().enumerate() {
            class_names.entry(self.slots.class(slot)).or_insert(name);
        }
        let typed = |slot| {
            let (class, evidence) = (self.slots.class(slot), self.slots.evidence(slot));
            let unknown = || {
                Type::Opaque(Opaque::Unknown {
                    name: class_names[&class].to_owned(),
                    class,
                })
            };
            Typed {
                ty: evidence.likely().unwrap_or_else(unknown),
                is_guessed: evidence.declared.is_none(),
                is_queue: !evidence.is_vector && evidence.samples.is_none(),
            }
        };
        Types(
            self.by_holder
                .iter()
                .map(|(holder, &slot)| (holder.clone(), typed(slot)))
                .collect(),
        )
    }
}
