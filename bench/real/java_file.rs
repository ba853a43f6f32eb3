//! Replaces, adds and removes the members of a Java file's top-level class.

use anyhow::{Context, Result, ensure};
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use regex::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;
use tree_sitter::{Node, Parser, Tree};

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").expect("the pattern is valid"));
static IMPORT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^import [\w. ]+\.(\w+);\n").expect("the pattern is valid"));

/// Holds a file's text as Latin-1, which keeps the bytes of any encoding, and with `\n` at the end of each line.
pub struct JavaFile {
    text: String,
    has_carriage_returns: bool,
}

/// A member is a field, a method or a constructor.
struct Member {
    /// This is `name` for a field, `name(int[],char)` for a method, and `<init>(int)` for a constructor.
    signature: String,
    /// This covers the member, its Javadoc and the white space before them.
    whole: Range<usize>,
    /// This covers all that follows the annotations and modifiers.
    definition: Range<usize>,
}

impl JavaFile {
    pub fn from_bytes(bytes: &[u8]) -> JavaFile {
        let text = decode_latin1(bytes);
        JavaFile { text: text.replace("\r\n", "\n"), has_carriage_returns: text.contains("\r\n") }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let line_end = if self.has_carriage_returns { "\r\n" } else { "\n" };
        encode_latin1_lossy(&self.text.replace('\n', line_end)).into_owned()
    }

    /// Removes the members with this name or signature.
    pub fn remove(&mut self, name: &str) -> Result<()> {
        let members = self.members(name, &BTreeMap::new())?;
        ensure!(!members.is_empty(), "there is no member {name}");
        members.into_iter().rev().for_each(|member| self.text.replace_range(member.whole, ""));
        Ok(())
    }

    /// Makes the members with this name or signature what they were in an older file, with the imports that they need.
    /// A member that both files have keeps its modifiers, because newer callers may depend on them. `renamed` gives the
    /// present name for each name that the older file uses and this one no longer has.
    pub fn put_back(&mut self, name: &str, older: &JavaFile, renamed: &BTreeMap<String, String>) -> Result<()> {
        let (present, old) = (self.members(name, &BTreeMap::new())?, older.members(name, renamed)?);
        ensure!(!present.is_empty() || !old.is_empty(), "neither release has a member {name}");
        let old_text = |range: &Range<usize>| rename(&older.text[range.clone()], renamed);

        // The edits go from the end of the file to its start, so that the remaining ranges stay valid.
        let (class, _) = self.text.rsplit_once('}').context("the class has no closing brace")?;
        let end_of_class = class.trim_end().len();
        let is_gone = |member: &&Member| present.iter().all(|other| other.signature != member.signature);
        let added: String = old.iter().filter(is_gone).map(|member| old_text(&member.whole)).collect();
        self.text.insert_str(end_of_class, &added);
        for member in present.into_iter().rev() {
            match old.iter().find(|other| other.signature == member.signature) {
                Some(other) => self.text.replace_range(member.definition, &old_text(&other.definition)),
                None => self.text.replace_range(member.whole, ""),
            }
        }
        let code: Vec<_> = old.iter().map(|member| old_text(&member.definition)).collect();
        self.add_imports(&code.join("\n"), older)
    }

    /// Copies those imports of the older file that the code uses and this file lacks.
    fn add_imports(&mut self, code: &str, older: &JavaFile) -> Result<()> {
        let used: BTreeSet<_> = WORD.find_iter(code).map(|word| word.as_str()).collect();
        let imported: BTreeSet<_> = IMPORT.captures_iter(&self.text).map(|import| import[1].to_owned()).collect();
        let is_missing = |import: &Captures| used.contains(&import[1]) && !imported.contains(&import[1]);
        let missing: String =
            IMPORT.captures_iter(&older.text).filter(is_missing).map(|import| import[0].to_owned()).collect();
        let package = Regex::new(r"(?m)^package .*\n+")?.find(&self.text).context("the file has no package")?;
        self.text.insert_str(package.end(), &missing);
        Ok(())
    }

    /// Gives the members that have this name or signature once they are renamed, in the order of the file.
    fn members(&self, name: &str, renamed: &BTreeMap<String, String>) -> Result<Vec<Member>> {
        let tree = parse(&self.text)?;
        let class = children(tree.root_node()).into_iter().find(|node| node.kind() == "class_declaration");
        let body = class.and_then(|class| class.child_by_field_name("body")).context("the file has no class")?;
        let member = |node: Node| {
            let signature = rename(&self.signature(node)?, renamed);
            let first = node.prev_sibling().filter(|before| before.kind() == "block_comment").unwrap_or(node);
            let definition = children(node).into_iter().find(|child| child.kind() != "modifiers")?;
            (signature == name || signature.starts_with(&format!("{name}("))).then_some(Member {
                signature,
                whole: first.prev_sibling()?.end_byte()..node.end_byte(),
                definition: definition.start_byte()..node.end_byte(),
            })
        };
        Ok(children(body).into_iter().filter_map(member).collect())
    }

    fn signature(&self, member: Node) -> Option<String> {
        let text = |node: Node| self.text[node.byte_range()].replace(char::is_whitespace, "");
        let name = match member.kind() {
            "field_declaration" => return Some(text(member.child_by_field_name("declarator")?.named_child(0)?)),
            "method_declaration" => text(member.child_by_field_name("name")?),
            "constructor_declaration" => "<init>".to_owned(),
            _ => return None,
        };
        let parameter_type = |parameter: Node| {
            let written = text(children(parameter).into_iter().find(|child| child.kind() != "modifiers")?);
            Some(if parameter.kind() == "spread_parameter" { written + "..." } else { written })
        };
        let parameters = children(member.child_by_field_name("parameters")?);
        Some(format!("{name}({})", Vec::from_iter(parameters.into_iter().filter_map(parameter_type)).join(",")))
    }
}

fn parse(text: &str) -> Result<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_java::LANGUAGE.into())?;
    parser.parse(text, None).context("the file could not be parsed")
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn rename(code: &str, renamed: &BTreeMap<String, String>) -> String {
    let present_name = |word: &Captures| renamed.get(&word[0]).map_or(&word[0], String::as_str).to_owned();
    WORD.replace_all(code, present_name).into_owned()
}
