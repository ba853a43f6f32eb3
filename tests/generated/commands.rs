//! Reads clap's definition into commands and their settings. The constants hold all that clap can't tell.

use clap::{Arg, ArgAction};
use std::any::TypeId;
use std::path::PathBuf;

/// These commands set jmhmin itself up, so they have no goal and no task.
const NOT_IN_PLUGINS: [&str; 3] = ["init", "install-plugins", "completions"];

/// These flags say how to build the project. The plugins take that from the build in which they run.
const FROM_THE_BUILD: [&str; 9] =
    ["model", "tool", "no-build", "no-wrapper", "offline", "profile", "settings", "build-arg", "jdk"];

/// A command's goal and task have these settings even if `--help` hides the flags.
pub const COMMON: [&str; 6] = ["out", "jars", "extra-tests", "asm", "test-task", "not-production"];

/// All goals share one configuration, in which these names belong to one command. Any other command's flag of such a
/// name becomes a setting that starts with that command's name, such as `checkResults`.
const RESERVED: [(&str, &str); 2] = [("results", "run"), ("include", "select")];

/// These flags take a list with commas, and are one text in the plugins, since they are so for another command.
const LISTS_AS_TEXT: [(&str, &str); 1] = [("contest rank", "budgets")];

/// A command that can be run. Each sub-command is one of its own.
pub struct Command {
    /// The words after `jmhmin`, such as `contest run`.
    pub name: String,
    /// What the command does, as a sentence.
    pub about: String,
    pub arguments: Vec<Argument>,
    /// The flags of which only one may be given.
    pub exclusive: Vec<String>,
    /// Whether the command accepts a plugin's description of the project.
    pub takes_model: bool,
    /// Whether the command works on compiled classes. Such a command shows the flags for building them.
    pub needs_build: bool,
}

/// A flag or a positional argument.
pub struct Argument {
    pub syntax: Syntax,
    /// How it is typed, such as `--count N`.
    pub usage: String,
    pub heading: Option<String>,
    /// The help text with the possible values and the default, as sentences.
    pub help: String,
    pub is_required: bool,
    pub is_hidden: bool,
    /// The plugins' setting for the argument, if they have one.
    pub setting: Option<Setting>,
}

/// How an argument is passed to the binary.
pub enum Syntax {
    Flag(String),
    Positional,
    /// The positional argument that names the project's folder.
    Project,
    /// All the words after `--`.
    Trailing,
}

/// A parameter of a Maven goal, and a property of a Gradle task.
pub struct Setting {
    /// The name with dashes, such as `max-test-time`.
    pub name: String,
    pub kind: Kind,
}

/// The kind of value that a setting takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Switch,
    Number,
    /// A number of 64 bits, such as a seed.
    LongNumber,
    Path,
    Text,
    List,
}

impl Command {
    /// Gives the commands that `--help` shows, in its order.
    pub fn all(definition: clap::Command) -> Vec<Command> {
        let mut definition = definition.disable_help_subcommand(true);
        definition.build();
        Command::below(&definition, "")
    }

    fn below(parent: &clap::Command, prefix: &str) -> Vec<Command> {
        let read = |command: &clap::Command| {
            let name = format!("{prefix}{}", command.get_name());
            if command.has_subcommands() {
                Command::below(command, &format!("{name} "))
            } else {
                vec![Command::new(name, command)]
            }
        };
        parent.get_subcommands().filter(|command| !command.is_hide_set()).flat_map(read).collect()
    }

    fn new(name: String, command: &clap::Command) -> Command {
        let flag = |long| command.get_arguments().find(|arg| arg.get_long() == Some(long));
        let is_help = |arg: &&Arg| matches!(arg.get_action(), ArgAction::Help | ArgAction::Version);
        let flags = command.get_arguments().filter(|arg| !arg.is_positional() && !is_help(arg));
        Command {
            about: sentence(&command.get_about().map(ToString::to_string).unwrap_or_default()),
            arguments: command.get_positionals().chain(flags).map(|arg| Argument::new(&name, arg)).collect(),
            exclusive: exclusive_flags(command),
            takes_model: flag("model").is_some(),
            needs_build: flag("model").is_some() && flag("build-arg").is_some_and(|arg| !arg.is_hide_set()),
            name,
        }
    }

    pub fn is_in_plugins(&self) -> bool {
        !NOT_IN_PLUGINS.contains(&self.name.as_str())
    }

    /// Gives the name of the Maven goal, such as `contest-run`.
    pub fn goal(&self) -> String {
        self.name.replace(' ', "-")
    }

    /// Gives the name of the Gradle task, such as `jmhContestRun`.
    pub fn task(&self) -> String {
        if self.name == "select" { "jmhMinimise".into() } else { format!("jmh{}", self.class_prefix()) }
    }

    /// Gives the start of the names of the command's Java classes, such as `ContestRun`.
    pub fn class_prefix(&self) -> String {
        upper_camel_case(&self.name)
    }

    /// Gives each setting with its argument.
    pub fn settings(&self) -> impl Iterator<Item = (&Setting, &Argument)> {
        self.arguments.iter().filter_map(|argument| Some((argument.setting.as_ref()?, argument)))
    }
}

fn exclusive_flags(command: &clap::Command) -> Vec<String> {
    let groups: Vec<_> = command.get_groups().filter(|group| !(*group).clone().is_multiple()).collect();
    assert!(groups.len() <= 1, "`{}` has two groups of exclusive flags, and the plugins know one", command.get_name());
    let is_member = |arg: &&Arg| groups.iter().any(|group| group.get_args().any(|id| id == arg.get_id()));
    command.get_arguments().filter(is_member).filter_map(Arg::get_long).map(String::from).collect()
}

impl Argument {
    fn new(command: &str, arg: &Arg) -> Argument {
        let value_name = arg.get_value_names().and_then(<[_]>::first).map(ToString::to_string);
        let value_name = value_name.unwrap_or_else(|| arg.get_id().as_str().to_uppercase());
        let syntax = match arg.get_long() {
            Some(long) => Syntax::Flag(long.into()),
            None if arg.is_last_set() => Syntax::Trailing,
            None if value_name == "PROJECT" => Syntax::Project,
            None => Syntax::Positional,
        };
        let kind = Kind::of(command, arg, &value_name);
        let short = arg.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
        let usage = match (&syntax, kind) {
            (Syntax::Flag(long), Kind::Switch) => format!("{short}--{long}"),
            (Syntax::Flag(long), _) => format!("{short}--{long} {value_name}"),
            (Syntax::Trailing, _) => format!("-- {value_name}"),
            (_, Kind::List) => format!("{value_name}..."),
            _ => value_name.clone(),
        };
        let from_value_name = value_name.to_lowercase().replace([' ', '_'], "-");
        let name = match &syntax {
            _ if NOT_IN_PLUGINS.contains(&command) => None,
            Syntax::Flag(long) => setting_of_flag(command, long, arg.is_hide_set()),
            Syntax::Project => None,
            Syntax::Positional if kind == Kind::List => Some(from_value_name + "s"),
            Syntax::Positional | Syntax::Trailing => Some(from_value_name),
        };
        Argument {
            syntax,
            usage,
            heading: arg.get_help_heading().map(String::from),
            help: help(arg),
            is_required: arg.is_required_set(),
            is_hidden: arg.is_hide_set(),
            setting: name.map(|name| Setting { name, kind }),
        }
    }
}

/// Gives the name of the setting for a flag, if the plugins are to have one.
fn setting_of_flag(command: &str, flag: &str, is_hidden: bool) -> Option<String> {
    // The plugins read the regex that `select` prints as text.
    if FROM_THE_BUILD.contains(&flag) || is_hidden && !COMMON.contains(&flag) || (command, flag) == ("select", "format")
    {
        None
    } else if RESERVED.iter().any(|(name, owner)| *name == flag && *owner != command) {
        Some(format!("{}-{flag}", command.replace(' ', "-")))
    } else {
        Some(flag.into())
    }
}

fn help(arg: &Arg) -> String {
    let written = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let in_brackets = written.strip_suffix(']').and_then(|text| text.rsplit_once(" [default: "));
    let mut sentences = vec![sentence(in_brackets.map_or(&written, |(text, _)| text))];
    if arg.get_action().takes_values() {
        let values = arg.get_possible_values();
        let names: Vec<_> = values.iter().filter(|value| !value.is_hide_set()).map(|value| value.get_name()).collect();
        sentences.extend((!names.is_empty()).then(|| format!("Values: {}.", names.join(", "))));
        let declared = arg.get_default_values().first().map(|value| format!("`{}`", value.display()));
        let default = in_brackets.map(|(_, default)| default.to_owned()).or(declared);
        sentences.extend(default.map(|default| format!("Default: {default}.")));
    }
    sentences.join(" ").trim().into()
}

/// Puts back the full stop that clap takes off a doc comment.
fn sentence(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.is_empty() || text.ends_with('.') { text } else { text + "." }
}

impl Kind {
    fn of(command: &str, arg: &Arg, value_name: &str) -> Kind {
        let value_type = arg.get_value_parser().type_id();
        let is_text = arg.is_last_set() || arg.get_long().is_some_and(|long| LISTS_AS_TEXT.contains(&(command, long)));
        match arg.get_action() {
            action if !action.takes_values() => Kind::Switch,
            _ if is_text => Kind::Text,
            ArgAction::Append => Kind::List,
            _ if value_type == TypeId::of::<PathBuf>() => Kind::Path,
            _ if value_name == "N" && value_type == TypeId::of::<u64>() => Kind::LongNumber,
            _ if value_name == "N" => Kind::Number,
            _ => Kind::Text,
        }
    }
}

impl Setting {
    /// Gives the name after `jmhmin.` in a property, such as `maxTestTime`.
    pub fn property(&self) -> String {
        let name = upper_camel_case(&self.name);
        name[..1].to_lowercase() + &name[1..]
    }

    /// Gives the name in Java. It differs from that of the property only where that is a keyword.
    pub fn field(&self) -> String {
        if self.name == "package" { "packages".into() } else { self.property() }
    }

    pub fn getter(&self) -> String {
        format!("get{}", upper_camel_case(&self.field()))
    }
}

fn upper_camel_case(words: &str) -> String {
    words.split(['-', ' ']).map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}
