//! UCI options: those that the user sets, and those that an engine declares.

use std::fmt;
use std::str::FromStr;

/// `NAME=VALUE`, or a name alone for a button.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

impl Setting {
    pub fn new(name: &str, value: &str) -> Self {
        Self { name: name.trim().into(), value: value.trim().into() }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn command(&self) -> String {
        let Self { name, value } = self;
        if value.is_empty() {
            format!("setoption name {name}")
        } else {
            format!("setoption name {name} value {value}")
        }
    }
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        if name.trim().is_empty() || text.contains(char::is_control) {
            return Err("expected NAME=VALUE on one line, as in Hash=64");
        }
        Ok(Self::new(name, value))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// An `option` line of an engine.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    Range(i64, i64),
    Choice(Vec<String>),
    Any,
}

impl Declaration {
    pub fn read(line: &str) -> Option<Self> {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, details) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let number = |key| details.split(' ').skip_while(|&word| word != key).nth(1)?.parse().ok();
        let values = match details.split(' ').next()? {
            "spin" => {
                Values::Range(number("min").unwrap_or(i64::MIN), number("max").unwrap_or(i64::MAX))
            }
            "check" => Values::Choice(vec!["true".into(), "false".into()]),
            "combo" => Values::Choice(details.split(" var ").skip(1).map(String::from).collect()),
            _ => Values::Any,
        };
        Some(Self { name: name.into(), values })
    }

    /// The setting as the engine spells it. Engines pass over a bad value in silence, which would
    /// spoil a match unnoticed.
    pub fn admit(&self, value: &str) -> Result<Setting, String> {
        let refusal = |wanted| format!("{} takes {wanted}, not {value:?}", self.name);
        let value = match &self.values {
            Values::Range(min, max) if !value.parse().is_ok_and(|n| (*min..=*max).contains(&n)) => {
                return Err(refusal(format!("a whole number from {min} to {max}")));
            }
            Values::Choice(choices) => choices
                .iter()
                .find(|choice| choice.eq_ignore_ascii_case(value))
                .ok_or_else(|| refusal(format!("one of {}", choices.join(", "))))?,
            Values::Range(..) | Values::Any => value,
        };
        Ok(Setting::new(&self.name, value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_held_to_the_declaration() {
        let admit = |line: &str, value| {
            let declared = Declaration::read(&format!("option  name {line}")).unwrap();
            declared.admit(value).map_or_else(|refusal| refusal, |setting| setting.command())
        };
        let spin = "Skill Level type spin default 0 min -5 max 20";
        assert_eq!(admit(spin, "-5"), "setoption name Skill Level value -5");
        assert_eq!(admit(spin, "21"), "Skill Level takes a whole number from -5 to 20, not \"21\"");
        let combo = "Style type combo default Dull var Dull var Very Wild";
        assert_eq!(admit(combo, "very wild"), "setoption name Style value Very Wild");
        assert_eq!(admit(combo, "wild"), "Style takes one of Dull, Very Wild, not \"wild\"");
        assert_eq!(admit("Log type check default false", "TRUE"), "setoption name Log value true");
        assert_eq!(admit("Clear Hash type button", ""), "setoption name Clear Hash");
    }
}
