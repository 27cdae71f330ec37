//! Checks an expression: its names, its operators and its calls, which may hold one another.

use super::functions::{FUNCTIONS, signature};
use super::model::{
    Aggregate, Cell, Function, Member, Reads, Stencil, Term, TermKind, Type, Variable,
};
use super::scope::{Meaning, Scope};
use crate::error::{Error, Position, Result, did_you_mean};
use crate::syntax::{Call, Expr, ExprKind, Name, Operator, ParamKind, Span, decimal_comma_error};

#[derive(Clone, Copy)]
pub struct Checker<'a> {
    pub scope: &'a Scope,
    /// Whether `other`, `dx` and `dy` have a meaning: within `count` or its like, or for a pair.
    pub has_neighbor: bool,
    /// Whether this is a measure's outer expression, where `total` and `mean` have a meaning.
    pub has_totals: bool,
    /// Whether `r` has a meaning: in a kernel's weights, or in a `let` that those may read.
    pub has_distance: bool,
}

/// A term without its position.
type Typed = (TermKind, Type, Reads);

impl<'a> Checker<'a> {
    pub fn new(scope: &'a Scope) -> Self {
        Self { scope, has_neighbor: false, has_totals: false, has_distance: false }
    }

    pub fn term(self, expr: &Expr) -> Result<Term> {
        let position = expr.position;
        let (kind, of_type, reads) = match &expr.kind {
            &ExprKind::Whole(number) => (TermKind::Whole(number), Type::Whole, Reads::NOTHING),
            &ExprKind::Real(number) => (TermKind::Real(number), Type::Real, Reads::NOTHING),
            ExprKind::Name(name) => self.name(name, position)?,
            ExprKind::Member(cell, name) => self.member(cell, name)?,
            ExprKind::Call(written) => call(self, written, position)?,
            ExprKind::Negate(operand) => {
                let operand = self.term(operand)?;
                let Term { of_type, reads, .. } = operand;
                (TermKind::Negate(Box::new(operand)), of_type.max(Type::Whole), reads)
            }
            ExprKind::Not(operand) => {
                let operand = self.truth(operand)?;
                let reads = operand.reads;
                (TermKind::Not(Box::new(operand)), Type::Truth, reads)
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right)?,
            ExprKind::InSpans(value, spans) => self.in_spans(value, spans)?,
            ExprKind::InSet(value, set) => self.in_set(value, set)?,
            ExprKind::If(parts) => self.conditional(parts)?,
        };
        Ok(Term { kind, of_type, reads, position })
    }

    pub fn truth(self, expr: &Expr) -> Result<Term> {
        let term = self.term(expr)?;
        if term.of_type == Type::Truth {
            return Ok(term);
        }
        let message = match (expr.as_name(), &term.kind) {
            (Some(name), TermKind::Whole(_)) => {
                let cell = if self.has_neighbor { "other" } else { "self" };
                format!("`{name}` is a state, not a truth; write `{cell} == {name}`")
            }
            (_, TermKind::Whole(number)) => {
                format!("{number} is a number, not a truth; write `n == {number}` or `n in 2..3`")
            }
            _ if term.of_type == Type::Real => {
                "this is a number, not a truth; compare it, or put it in `chance(…)`".into()
            }
            _ => "this is a number, not a truth; compare it, as in `… > 0`".into(),
        };
        Err(expr.position.error(message))
    }

    /// `what` describes the value for a message.
    pub fn whole(self, expr: &Expr, what: &str) -> Result<Term> {
        let term = self.term(expr)?;
        if term.of_type == Type::Real {
            let message = format!("{what} must be a whole number; round it with `floor(…)`");
            return Err(expr.position.error(message));
        }
        Ok(term)
    }

    /// A whole number that is the same for all cells.
    pub fn fixed_whole(self, expr: &Expr, what: &str) -> Result<Term> {
        refuse_varying(self.whole(expr, what)?, what)
    }

    /// Any number that is the same for all cells.
    pub fn fixed_number(self, expr: &Expr, what: &str) -> Result<Term> {
        refuse_varying(self.term(expr)?, what)
    }

    fn name(self, name: &str, position: Position) -> Result<Typed> {
        let meaning = self.scope.meaning(name).ok_or_else(|| self.scope.unknown(name, position))?;
        let needs_neighbor =
            matches!(meaning, Meaning::Other | Meaning::Variable(Variable::Dx | Variable::Dy));
        if needs_neighbor && !self.has_neighbor {
            return Err(position.error(format!(
                "`{name}` has a meaning only inside `count`, `sum`, `highest` and `lowest`, \
                 and in an event of two cells; for one neighbor, write `at(1, 0)`"
            )));
        }
        Ok(match meaning {
            Meaning::State(state) => (TermKind::Whole(state as i64), Type::Whole, Reads::NOTHING),
            Meaning::Truth(holds) => (TermKind::Whole(holds.into()), Type::Truth, Reads::NOTHING),
            Meaning::Other => (TermKind::Read(Cell::Other, None), Type::Whole, Reads::OTHER),
            Meaning::Param(index) => {
                (TermKind::Param(index), self.param_type(index, position)?, Reads::PARAMS)
            }
            Meaning::Let(index) => {
                if !self.has_distance {
                    refuse_distance(self, Member::Let(index), position)?;
                }
                self.own(Member::Let(index))
            }
            Meaning::Field(index) => self.own(Member::Field(index)),
            Meaning::Distance if self.has_distance => {
                (TermKind::Distance, Type::Real, Reads::DISTANCE)
            }
            Meaning::Distance => {
                return Err(position.error(
                    "`r` is the distance in a kernel, so it stands only in a kernel's weights; \
                     for another `r`, define it with `let` or `param`",
                ));
            }
            Meaning::Kernel(_) => {
                return Err(position.error(format!(
                    "`{name}` is a kernel; give it a field or a `let` to weigh, as in `{name}(heat)`"
                )));
            }
            Meaning::Variable(variable) => {
                let reads = match variable {
                    Variable::OwnState => Reads::CELLS,
                    Variable::Dx | Variable::Dy => Reads::OFFSET,
                    _ => Reads::PLACE,
                };
                (TermKind::Variable(variable), Type::Whole, reads)
            }
        })
    }

    fn own(self, member: Member) -> Typed {
        let (of_type, reads) = match member {
            Member::Let(index) => (self.scope.lets[index].of_type, self.scope.lets[index].reads),
            Member::Field(_) => (Type::Real, Reads::CELLS),
        };
        (TermKind::Member(member), of_type, reads)
    }

    fn param_type(self, index: usize, position: Position) -> Result<Type> {
        let name = &self.scope.params[index].name;
        match &self.scope.params[index].kind {
            ParamKind::Whole { .. } => Ok(Type::Whole),
            ParamKind::Real { .. } => Ok(Type::Real),
            ParamKind::Toggle { .. } => Ok(Type::Truth),
            ParamKind::Set { .. } => {
                Err(position.error(format!("`{name}` is a set; test it with `n in {name}`")))
            }
            ParamKind::Choice { options, .. } => Err(position
                .error(format!("`{name}` is a choice; test it with `{name} == {}`", options[0]))),
        }
    }

    fn member(self, cell: &Expr, name: &Name) -> Result<Typed> {
        let Name { text, position } = name;
        let cell = self.term(cell)?;
        let is_cell =
            matches!(cell.kind, TermKind::Read(_, None) | TermKind::Variable(Variable::OwnState));
        if !is_cell {
            let message =
                "only `other`, `at(dx, dy)` and `pick()` are cells, which have lets and fields";
            return Err(cell.position.error(message));
        }
        let member = match self.scope.meaning(text) {
            Some(Meaning::Let(index)) => Member::Let(index),
            Some(Meaning::Field(index)) => Member::Field(index),
            _ if matches!(text.as_str(), "self" | "state") => {
                let message = format!("the cell alone gives its state; leave out `.{text}`");
                return Err(position.error(message));
            }
            Some(Meaning::Kernel(_)) => {
                let advice = format!("name its mean, as in `let near = {text}(heat)`");
                return Err(position.error(format!("`{text}` is a kernel; {advice}")));
            }
            Some(_) => {
                let advice = format!("define one, as in `let my_{text} = {text}`");
                return Err(position.error(format!("`{text}` is not a `let`; {advice}")));
            }
            None => return Err(self.scope.unknown(text, *position)),
        };
        refuse_distance(self, member, *position)?;
        let (own, of_type, reads) = self.own(member);
        Ok(match cell.kind {
            TermKind::Read(which, _) => {
                let reads = cell.reads | reads.without(Reads::CELLS | Reads::PLACE);
                (TermKind::Read(which, Some(member)), of_type, reads)
            }
            _ => (own, of_type, reads),
        })
    }

    fn binary(self, operator: Operator, left: &Expr, right: &Expr) -> Result<Typed> {
        let operands = match operator {
            Operator::And | Operator::Or => [self.truth(left)?, self.truth(right)?],
            Operator::Equal | Operator::NotEqual => {
                match self.choice_and_option(left, right).or(self.choice_and_option(right, left)) {
                    Some(operands) => operands?,
                    None => [self.term(left)?, self.term(right)?],
                }
            }
            _ => [self.term(left)?, self.term(right)?],
        };
        let [left, right] = operands;
        let of_type = match operator {
            Operator::Divide => Type::Real,
            // `10^-3` is what anyone would write for a thousandth.
            Operator::Power if matches!(right.kind, TermKind::Negate(_)) => Type::Real,
            Operator::Add
            | Operator::Subtract
            | Operator::Multiply
            | Operator::Modulo
            | Operator::Power => left.of_type.max(right.of_type).max(Type::Whole),
            _ => Type::Truth,
        };
        let reads = left.reads | right.reads;
        Ok((TermKind::Binary(operator, Box::new(left), Box::new(right)), of_type, reads))
    }

    /// The two sides of `shape == moore`, as numbers. `None` if the first is no choice.
    fn choice_and_option(self, choice: &Expr, option: &Expr) -> Option<Result<[Term; 2]>> {
        let (index, options) = self.scope.choice(choice.as_name()?)?;
        let written = option.as_name().unwrap_or_default();
        let Some(number) = options.iter().position(|known| known == written) else {
            let known: Vec<&str> = options.iter().map(String::as_str).collect();
            let name = &self.scope.params[index].name;
            let hint = did_you_mean(written, &known);
            return Some(Err(option
                .position
                .error(format!("`{name}` has no such choice; {hint}"))));
        };
        let chosen = Term {
            kind: TermKind::Param(index),
            of_type: Type::Whole,
            reads: Reads::PARAMS,
            position: choice.position,
        };
        Some(Ok([chosen, Term::whole(number as i64, option.position)]))
    }

    fn in_spans(self, value: &Expr, written: &[Span<Expr>]) -> Result<Typed> {
        let value = self.term(value)?;
        let mut reads = value.reads;
        let mut spans = Vec::new();
        for span in written {
            let low = self.term(&span.low)?;
            let high = span.high.as_ref().map(|high| self.term(high)).transpose()?;
            reads = reads | low.reads | high.as_ref().map_or(Reads::NOTHING, |high| high.reads);
            spans.push(Span { low, high });
        }
        Ok((TermKind::InSpans(Box::new(value), spans), Type::Truth, reads))
    }

    fn in_set(self, value: &Expr, Name { text, position }: &Name) -> Result<Typed> {
        let value = self.whole(value, "a set's member")?;
        let reads = value.reads | Reads::PARAMS;
        match self.scope.meaning(text) {
            Some(Meaning::Param(index))
                if matches!(self.scope.params[index].kind, ParamKind::Set { .. }) =>
            {
                Ok((TermKind::InSet(Box::new(value), index), Type::Truth, reads))
            }
            Some(_) => Err(position
                .error(format!("`{text}` is not a set; write `== {text}`, or a range with `..`"))),
            None => Err(self.scope.unknown(text, *position)),
        }
    }

    fn conditional(self, [condition, first, second]: &[Expr; 3]) -> Result<Typed> {
        let parts = [self.truth(condition)?, self.term(first)?, self.term(second)?];
        let of_type = parts[1].of_type.max(parts[2].of_type);
        let reads = parts[0].reads | parts[1].reads | parts[2].reads;
        Ok((TermKind::If(Box::new(parts)), of_type, reads))
    }
}

fn refuse_varying(term: Term, what: &str) -> Result<Term> {
    if term.reads.only(Reads::PARAMS | Reads::OFFSET) {
        return Ok(term);
    }
    Err(term.position.error(format!("{what} may depend only on numbers and parameters")))
}

/// Checks a call of a built-in function or of a kernel.
fn call(checker: Checker, call: &Call, position: Position) -> Result<Typed> {
    let name = call.function.as_str();
    // A kernel hides a function, so that adding one breaks no formula.
    if let Some(Meaning::Kernel(index)) = checker.scope.meaning(name) {
        return stencil(checker, Stencil::Kernel(index), call, position);
    }
    if name == "laplacian" {
        return stencil(checker, Stencil::Laplacian, call, position);
    }
    let Some((counts, example)) = signature(name) else {
        return Err(unknown_function(checker, name, position));
    };
    let count = call.arguments.len();
    // `min` and `max` take any number, so a decimal comma would pass for one more.
    if let Some((position, number)) = &call.decimal_comma {
        let mut error = decimal_comma_error(*position, number);
        if matches!(name, "min" | "max") {
            error.message += ", or for two values put a space after the comma";
            return Err(error);
        }
        if count > *counts.end() {
            return Err(error);
        }
    }
    if !counts.contains(&count) {
        let amount = if count < *counts.start() { "few" } else { "many" };
        return Err(position.error(format!("`{name}` has too {amount} values; write `{example}`")));
    }
    match (name, &call.arguments[..]) {
        ("count", [counted]) => count_neighbors(checker, counted),
        ("sum", [body]) => aggregate(checker, Aggregate::Sum, name, body),
        ("highest", [body]) => aggregate(checker, Aggregate::Highest, name, body),
        ("lowest", [body]) => aggregate(checker, Aggregate::Lowest, name, body),
        ("total" | "mean", [body]) => over_all_cells(checker, name, body, position),
        ("at", [dx, dy]) => {
            let offset =
                [checker.fixed_whole(dx, "an offset")?, checker.fixed_whole(dy, "an offset")?];
            let reads = Reads::CELLS | offset[0].reads | offset[1].reads;
            Ok((TermKind::Read(Cell::At(Box::new(offset)), None), Type::Whole, reads))
        }
        ("pick", []) => {
            let kind = TermKind::Read(Cell::Pick(call.draw), None);
            Ok((kind, Type::Whole, Reads::CELLS | Reads::PLACE))
        }
        ("chance", [probability]) => {
            if let Some(state) = probability.as_name()
                && let Some(Meaning::State(_)) = checker.scope.meaning(state)
            {
                let message =
                    format!("`{state}` is a state, not a probability; write a number such as 0.01");
                return Err(probability.position.error(message));
            }
            let probability = checker.term(probability)?;
            if let TermKind::Whole(percent @ 2..) = probability.kind {
                return Err(probability.position.error(format!(
                    "a probability is from 0 to 1; for {percent}%, write `{}`",
                    percent as f64 / 100.0
                )));
            }
            let reads = probability.reads | Reads::PLACE;
            Ok((TermKind::Chance(call.draw, Box::new(probability)), Type::Truth, reads))
        }
        ("random", [bound]) => {
            let bound = checker.whole(bound, "the bound of `random`")?;
            if let TermKind::Whole(1) = bound.kind {
                let message =
                    "`random(1)` is always 0; for a real from 0 up to 1, write `random()`";
                return Err(bound.position.error(message));
            }
            let reads = bound.reads | Reads::PLACE;
            Ok((TermKind::RandomBelow(call.draw, Box::new(bound)), Type::Whole, reads))
        }
        ("random", []) => Ok((TermKind::RandomReal(call.draw), Type::Real, Reads::PLACE)),
        (_, arguments) => arithmetic(checker, name, arguments),
    }
}

fn unknown_function(checker: Checker, name: &str, position: Position) -> Error {
    let advice = match name {
        _ if checker.scope.meaning(name).is_some() => "to multiply, write `*`".into(),
        "round" => "write `floor(value + 0.5)`".into(),
        "ceil" => "write `-floor(-value)`".into(),
        "int" => "write `floor(value)`".into(),
        "pow" => "write `a^b`".into(),
        "mod" => "write `a % b`".into(),
        "ln" => "write `log(value)`".into(),
        "rand" | "randint" => "did you mean `random`?".into(),
        "neighbors" | "neighbours" => "to count them, write `count(STATE)`".into(),
        "lap" | "laplace" => "did you mean `laplacian`?".into(),
        _ => did_you_mean(name, &[&checker.scope.kernel_names(), &FUNCTIONS[..]].concat()),
    };
    position.error(format!("unknown function `{name}`; {advice}"))
}

fn reads_neighbor(term: &Term) -> bool {
    term.reads.any_of(Reads::OTHER | Reads::OFFSET)
}

/// What a term within `count` or its like reads, as seen from outside.
fn reads_of_aggregate(body: &Term) -> Reads {
    body.reads.without(Reads::OTHER | Reads::OFFSET) | Reads::CELLS
}

fn count_neighbors(checker: Checker, counted: &Expr) -> Result<Typed> {
    let body = Checker { has_neighbor: true, ..checker }.term(counted)?;
    let reads = reads_of_aggregate(&body);
    let kind = match (body.of_type, reads_neighbor(&body)) {
        (Type::Truth, true) => TermKind::Aggregate(Aggregate::Sum, Box::new(body)),
        (Type::Whole, false) => TermKind::CountState(Box::new(body)),
        (Type::Truth, false) => return Err(ignores_neighbor(checker, "count", counted)),
        _ => {
            return Err(counted.position.error(
                "`count` needs a state or a condition, such as `count(other > 0)`; \
                 to add values up, write `sum`",
            ));
        }
    };
    Ok((kind, Type::Whole, reads))
}

fn aggregate(checker: Checker, aggregate: Aggregate, name: &str, written: &Expr) -> Result<Typed> {
    let body = Checker { has_neighbor: true, ..checker }.term(written)?;
    if !reads_neighbor(&body) {
        return Err(ignores_neighbor(checker, name, written));
    }
    let of_type =
        if aggregate == Aggregate::Sum { body.of_type.max(Type::Whole) } else { body.of_type };
    let reads = reads_of_aggregate(&body);
    Ok((TermKind::Aggregate(aggregate, Box::new(body)), of_type, reads))
}

fn over_all_cells(checker: Checker, name: &str, written: &Expr, at: Position) -> Result<Typed> {
    if !checker.has_totals || checker.has_neighbor {
        return Err(at.error(format!(
            "`{name}` goes over the whole world, so it stands only in a `measure`, and not inside \
             another such function; to go over the neighbors, write `sum` or `count`"
        )));
    }
    if let Some(state) = written.as_name()
        && let Some(Meaning::State(_)) = checker.scope.meaning(state)
    {
        let advice = format!("write `{name}(self == {state})`");
        return Err(written
            .position
            .error(format!("`{state}` is a state, not an amount; {advice}")));
    }
    let body = Box::new(Checker::new(checker.scope).term(written)?);
    if name == "mean" {
        return Ok((TermKind::Mean(body), Type::Real, Reads::TOTALS));
    }
    let of_type = body.of_type.max(Type::Whole);
    Ok((TermKind::Total(body), of_type, Reads::TOTALS))
}

fn ignores_neighbor(checker: Checker, function: &str, body: &Expr) -> Error {
    let name = body.as_name().unwrap_or_default();
    let advice = match checker.scope.meaning(name) {
        _ if checker.has_totals => "to go over the whole world, write `total`".into(),
        Some(Meaning::Let(_) | Meaning::Field(_)) => format!("write `{function}(other.{name})`"),
        Some(Meaning::State(_)) => format!("to count that state, write `count({name})`"),
        _ => "its state is `other`, and its lets and fields are `other.NAME`".into(),
    };
    body.position.error(format!("nothing in this `{function}` reads the neighbor; {advice}"))
}

fn arithmetic(checker: Checker, name: &str, written: &[Expr]) -> Result<Typed> {
    let mut arguments = Vec::new();
    let mut widest = Type::Whole;
    let mut reads = Reads::NOTHING;
    for argument in written {
        let argument = if name == "div" {
            checker.whole(argument, "what `div` divides")?
        } else {
            checker.term(argument)?
        };
        widest = widest.max(argument.of_type);
        reads = reads | argument.reads;
        arguments.push(argument);
    }
    let (function, of_type) = match name {
        "min" => (Function::Min, widest),
        "max" => (Function::Max, widest),
        "abs" => (Function::Abs, widest),
        "clamp" => (Function::Clamp, widest),
        "floor" => (Function::Floor, Type::Whole),
        "div" => (Function::Div, Type::Whole),
        "sqrt" => (Function::Sqrt, Type::Real),
        "exp" => (Function::Exp, Type::Real),
        "log" => (Function::Log, Type::Real),
        "sin" => (Function::Sin, Type::Real),
        _ => (Function::Cos, Type::Real),
    };
    Ok((TermKind::Function(function, arguments), of_type, reads))
}

/// `laplacian(NAME)` or `KERNEL(NAME)`.
fn stencil(checker: Checker, stencil: Stencil, call: &Call, at: Position) -> Result<Typed> {
    let function = &call.function;
    let [argument] = &call.arguments[..] else {
        return Err(at.error(format!("`{function}` takes one field or `let`: `{function}(heat)`")));
    };
    let term = checker.term(argument)?;
    let member = match (&argument.kind, term.kind) {
        (ExprKind::Name(_), TermKind::Member(member)) => member,
        _ => {
            return Err(argument.position.error(format!(
                "`{function}` takes the name of a field or a `let`; \
                 write `let value = …`, and then `{function}(value)`"
            )));
        }
    };
    let mut reads = Reads::CELLS | term.reads.without(Reads::PLACE);
    if stencil != Stencil::Laplacian {
        reads = reads | Reads::PARAMS;
    }
    refuse_distance(checker, member, argument.position)?;
    Ok((TermKind::Stencil(stencil, member), Type::Real, reads))
}

/// A `let` that reads `r` belongs to no cell.
fn refuse_distance(checker: Checker, member: Member, position: Position) -> Result<()> {
    if let Member::Let(index) = member
        && checker.scope.lets[index].reads.any_of(Reads::DISTANCE)
    {
        return Err(position.error(
            "this `let` reads `r`, the distance in a kernel, so it stands only in a kernel's weights",
        ));
    }
    Ok(())
}
