//! Says which inputs of a test are grown, how, and how far. `grow/Growth.java` reads the same text.

use serde::de::IntoDeserializer;
use serde::de::value::{Error as ValueError, StrDeserializer};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

/// No input is grown by a larger factor.
pub const LARGEST_SIZE: u32 = 4096;

/// This stands for every method in place of a method's name.
pub const EVERY_METHOD: &str = "all";

/// Names a way to grow a value. `inputs/Way.java` implements them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    Whole,
    DistinctWhole,
    Inside,
    DistinctInside,
    MiddleCharacter,
    EachCharacter,
    Nested,
    Elements,
    ShuffledElements,
    EachElement,
    Number,
    Any,
}

/// Says that each call of a method is made again and again, on the same receiver.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeats {
    pub method: String,
    /// This is true if each call gets texts and numbers of its own.
    pub are_varied: bool,
}

/// Says which inputs are grown, and how. A method is named as in `Parser.parse`, which covers its overloads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Growth {
    /// Without a way, no argument is grown.
    pub way: Option<Way>,
    /// Without a method, the arguments of all methods are grown, except those of repeated calls.
    pub method: Option<String>,
    /// Without this, each argument that the way suits is grown.
    pub argument: Option<NonZeroU32>,
    pub repeats: Option<Repeats>,
    /// This picks one call of the repeated method, or else of the grown one.
    pub call: Option<NonZeroU32>,
}

/// Joins a growth with its factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GrownInput {
    pub growth: Growth,
    pub size: u32,
}

impl Growth {
    pub fn at(&self, size: u32) -> GrownInput {
        GrownInput { growth: self.clone(), size }
    }

    /// Says in a sentence, without its full stop, how the input is made at the size `n`.
    pub fn describe(&self) -> String {
        let calls = |method: &str, is_chosen: bool| match self.call.filter(|_| is_chosen) {
            _ if method == EVERY_METHOD => "each call".to_owned(),
            Some(call) => format!("call {call} of {method}"),
            None => format!("each call of {method}"),
        };
        let grown = self.way.map(|way| {
            let arguments = self.argument.map_or("each argument".into(), |number| format!("argument {number}"));
            let place = calls(self.method.as_deref().unwrap_or(EVERY_METHOD), self.repeats.is_none());
            format!("in {place}, {arguments} {}", way.effect())
        });
        let repeated = self.repeats.as_ref().map(|Repeats { method, are_varied }| {
            let values = if *are_varied { "other texts and numbers" } else { "the same arguments" };
            format!("{} is made n times on its receiver, with {values}", calls(method, true))
        });
        grown.into_iter().chain(repeated).collect::<Vec<_>>().join(", and ")
    }
}

impl Way {
    fn effect(self) -> &'static str {
        match self {
            Way::Whole => "has its text repeated n times",
            Way::DistinctWhole => "has its text repeated n times, with distinct words",
            Way::Inside => "has the inside of its text repeated n times",
            Way::DistinctInside => "has the inside of its text repeated n times, with distinct words",
            Way::MiddleCharacter => "has its middle character repeated n times",
            Way::EachCharacter => "has each letter, digit and space repeated n times",
            Way::Nested => "is nested n deep",
            Way::Elements => "has n times its elements, with distinct texts and numbers",
            Way::ShuffledElements => "has n times its elements, shuffled, with distinct texts and numbers",
            Way::EachElement => "has the text of each element repeated n times",
            Way::Number => "has its number multiplied by n",
            Way::Any => "has n times its text, its elements or its number",
        }
    }
}

impl fmt::Display for GrownInput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Growth { way, method, argument, repeats, call } = &self.growth;
        if let Some(way) = way {
            f.write_str("way=")?;
            way.serialize(&mut *f)?;
            f.write_str(",")?;
        }
        method.iter().try_for_each(|method| write!(f, "method={method},"))?;
        argument.iter().try_for_each(|argument| write!(f, "argument={argument},"))?;
        if let Some(Repeats { method, are_varied }) = repeats {
            write!(f, "{}={method},", if *are_varied { "vary" } else { "repeat" })?;
        }
        call.iter().try_for_each(|call| write!(f, "call={call},"))?;
        write!(f, "size={}", self.size)
    }
}

impl FromStr for GrownInput {
    type Err = String;

    fn from_str(text: &str) -> Result<GrownInput, String> {
        let wrong = |cause: String| format!("`{text}` is no grown input, since {cause}; copy it from a check's output");
        let (mut growth, mut size) = (Growth::default(), 0);
        for pair in text.split(',') {
            let (key, value) = pair.split_once('=').ok_or_else(|| wrong(format!("`{pair}` has no `=`")))?;
            let number = || value.parse::<NonZeroU32>().map_err(|_| wrong(format!("`{value}` is no number above 0")));
            match key {
                "way" => {
                    let name: StrDeserializer<ValueError> = value.into_deserializer();
                    growth.way = Some(Way::deserialize(name).map_err(|_| wrong(format!("`{value}` is no way")))?);
                }
                "method" => growth.method = Some(value.into()),
                "argument" => growth.argument = Some(number()?),
                "repeat" | "vary" => growth.repeats = Some(Repeats { method: value.into(), are_varied: key == "vary" }),
                "call" => growth.call = Some(number()?),
                "size" => size = number()?.get(),
                _ => return Err(wrong(format!("`{key}` is unknown"))),
            }
        }
        match () {
            _ if !(2..=LARGEST_SIZE).contains(&size) => Err(wrong(format!("it has no size from 2 to {LARGEST_SIZE}"))),
            _ if growth.way.is_none() && growth.repeats.is_none() => Err(wrong("it grows nothing".into())),
            _ => Ok(GrownInput { growth, size }),
        }
    }
}

impl TryFrom<String> for GrownInput {
    type Error = String;

    fn try_from(text: String) -> Result<GrownInput, String> {
        text.parse()
    }
}

impl From<GrownInput> for String {
    fn from(input: GrownInput) -> String {
        input.to_string()
    }
}
