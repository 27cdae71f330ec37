//! `@TABLE`: three settings, then variables and transitions.

use super::fault::Fault;
use super::matcher::Matcher;
use super::strays::Syntax;
use super::text::{Section, number, quoted, setting, words};
use super::transition::Transition;
use super::variables::Variables;
use crate::neighborhood::{self, Neighborhood, Symmetry};

/// How many plain transitions a table may expand to. This keeps its matcher within 73 MiB.
fn most_transitions(states: usize) -> u64 {
    (1 << 26) / states.max(64) as u64
}

pub fn read(section: Section<'_>) -> Result<(Matcher, Syntax<'_>), Fault> {
    // The first pass only counts, so that a table that is too large is never expanded.
    let mut count = 0;
    let syntax = each_transition(section, |transition, _, states| {
        let added = transition.count();
        let most = most_transitions(states);
        count += added;
        if count <= most {
            return Ok(());
        }
        Err(format!(
            "this line adds {added} and takes the table past its limit of {most} transitions; \
             give variables different names where their values need not be equal, or use less symmetry"
        ))
    })?;
    let mut matcher = Matcher::new(syntax.states, syntax.neighborhood, count as usize);
    each_transition(section, |transition, variables, _| {
        transition.expand(|inputs, result| {
            matcher.push(inputs.iter().map(|&set| variables.members(set)), result);
        });
        Ok(())
    })?;
    Ok((matcher, syntax))
}

/// Passes `visit` each transition, the variables so far and the number of states.
fn each_transition(
    section: Section<'_>,
    mut visit: impl FnMut(Transition, &Variables, usize) -> Result<(), String>,
) -> Result<Syntax<'_>, Fault> {
    let mut settings = Settings::default();
    let mut variables = Variables::new();
    let mut begun = false;
    section.read(|line| {
        // After several words, `=` belongs to a variable and `:` to a transition's remark.
        if let Some((key, value)) = setting(line).filter(|(key, _)| words(key).count() == 1) {
            let before = settings;
            settings.set(&key, value)?;
            if begun && settings != before {
                return Err(format!("`{key}` holds for the whole table; set it once, at the top"));
            }
            return Ok(());
        }
        let (states, neighborhood, symmetry) = settings.complete()?;
        begun = true;
        if let Some((first, rest)) = line.split_once(char::is_whitespace)
            && first.eq_ignore_ascii_case("var")
        {
            return variables.define(rest, states);
        }
        let transition = Transition::read(line, states, neighborhood, symmetry, &variables)?;
        visit(transition, &variables, states)
    })?;
    let (states, neighborhood, _) =
        settings.complete().map_err(|cause| Fault { line: section.line, cause })?;
    Ok(Syntax { states, neighborhood, variables })
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Settings<'a> {
    states: Option<usize>,
    neighborhood: Option<&'static Neighborhood>,
    /// By name, since its meaning depends on the neighborhood, which may come later.
    symmetry: Option<&'a str>,
}

impl<'a> Settings<'a> {
    fn set(&mut self, key: &str, value: &'a str) -> Result<(), String> {
        match key {
            "n_states" => self.states = Some(number(value, "`n_states`", 2..=256)?),
            "neighborhood" => {
                let known = neighborhood::ALL.map(|each| (each.name, each));
                self.neighborhood = Some(choose(value, "neighborhood", &known)?);
            }
            "symmetries" => self.symmetry = Some(value),
            _ => {
                let known = "n_states, neighborhood, symmetries, var";
                return Err(format!("unknown setting {}; use one of: {known}", quoted(key)));
            }
        }
        self.symmetry()?;
        Ok(())
    }

    fn symmetry(&self) -> Result<Option<Symmetry>, String> {
        let both = self.symmetry.zip(self.neighborhood);
        both.map(|(name, known)| choose(name, "symmetry", known.symmetries)).transpose()
    }

    fn complete(&self) -> Result<(usize, &'static Neighborhood, Symmetry), String> {
        let missing =
            |line| format!("a setting is missing; put a line like `{line}` after `@TABLE`");
        Ok((
            self.states.ok_or_else(|| missing("n_states:2"))?,
            self.neighborhood.ok_or_else(|| missing("neighborhood:Moore"))?,
            self.symmetry()?.ok_or_else(|| missing("symmetries:none"))?,
        ))
    }
}

fn choose<T: Copy>(name: &str, what: &str, known: &[(&str, T)]) -> Result<T, String> {
    let found = known.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<&str> = known.iter().map(|&(name, _)| name).collect();
        format!("the {what} {} is not supported; use one of: {}", quoted(name), names.join(", "))
    })
}
