//! Each case is one class before and after, compiled by the real javac, for Java 8 and for its own release.

use super::*;
use crate::files;
use crate::java::Jdk;
use crate::project::Module;
use std::path::Path;

/// The source has `«before¦after»` where the two versions differ. Then come the changed methods, with how each changed.
const CASES: &[(&str, &[&str])] = &[
    ("«¦/** Says. */\n\n» int a(int «x¦y») {«¦\n// why\n» return «x¦y» + 1; }", &[]),
    (
        "«Runnable a() { return () -> b(); } Object b() { return new Object() { public int hashCode() { return n; } }; } \
          Runnable c() { return () -> d(); } Object d() { return new Object() { public int hashCode() { return m; } }; }¦\
          Runnable c() { return () -> d(); } Object d() { return new Object() { public int hashCode() { return m; } }; } \
          Runnable a() { return () -> b(); } Object b() { return new Object() { public int hashCode() { return n; } }; }» \
          private int n, m;",
        &[],
    ),
    ("«int[] p = {1}; int[] q = {2};¦int[] q = {2}; int[] p = {1};» int a() { return p[0]; }", &[]),
    ("int a() { return «1¦2»; } int b() { return a(); }", &["A#a: edited"]),
    ("«¦synchronized» void a() {}", &["A#a: edited"]),
    (
        "String a(String s) { return s.replaceAll(\"(.)(.)\", \"x«$1¦$2»\"); } String b(int i) { return i + \"x«$1¦$2»\"; }",
        &["A#a: edited", "A#b: edited"],
    ),
    ("static final int N = «1¦2»; static class B { int a() { return N; } int b() { return 1; } }", &["A$B#a: edited"]),
    (
        "Runnable a() { return () -> c(«1¦2»); } Runnable b() { return () -> c(3); } void c(int i) {}",
        &["A#a: holds a changed lambda", "A#lambda$a$0: edited"],
    ),
    (
        "void a() { «¦c(() -> a());» c(() -> b()); } void b() { c(() -> c(null)); } void c(Runnable r) {}",
        &["A#a: edited", "A#lambda$a$0: added"],
    ),
    (
        "static final Runnable R = () -> a(«1¦2»); static void a(int i) {} void b() { R.run(); }",
        &["A#lambda$static$0: edited"],
    ),
    ("Object a() { return new Object() { public int hashCode() { return «1¦2»; } }; }", &["A$1#hashCode: edited"]),
    (
        "static Collection<Object> S = new «HashSet¦ArrayList»<>(); static int[] T = {1}; \
         static class B { boolean a() { return S.contains(1); } int b() { return T[0]; } }",
        &["A#<clinit>: edited", "A$B#a: reads A#S, which is set up differently"],
    ),
    (
        "static Map<Integer, Integer> M = new HashMap<>(); static int[] T = {1}; static { M.put(1, «1¦2»); } \
         int a() { return M.size(); } int b() { return T[0]; }",
        &["A#<clinit>: edited", "A#a: reads A#M, which is set up differently"],
    ),
    (
        "private Collection<Object> s = make(); int[] t = {1}; static Collection<Object> make() { return fresh(); } \
         static Collection<Object> fresh() { return new «HashSet¦ArrayList»<>(); } \
         class B { boolean a() { return s.contains(1); } } int b() { return t[0]; }",
        &["A#fresh: edited", "A$B#a: reads A#s, which is set up differently"],
    ),
    (
        "«¦volatile» int n; static class B extends A { int a() { return n; } }",
        &["A$B#a: reads A#n, which is set up differently"],
    ),
    ("int a() { return 1; } static class B extends A { «¦int a() { return 2; }» }", &["A$B#a: added"]),
    (
        "int a() { return 1; } static class B extends A { «int a() { return 2; } void own() {} public int hashCode() { return 1; }¦» }",
        &[
            "A$B#a: removed, so an inherited method runs instead",
            "A$B#hashCode: removed, so an inherited method runs instead",
        ],
    ),
    ("static class B «¦implements RandomAccess» {}", &["A$B#<init>: its class has other supertypes"]),
    ("private int n, m; class B { int a() { return «n¦m»; } }", &["A$B#a: edited"]),
];

fn compile(folder: &Path, side: usize, options: &[&str]) -> Code {
    let versions = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let write = |(number, (body, _)): (usize, &(&str, _))| {
        let body = versions.replace_all(body, ["$1", "$2"][side]);
        let file = folder.join(format!("c{number}/A.java"));
        files::write(&file, format!("package c{number}; import java.util.*; class A {{ {body} }}")).unwrap();
        file
    };
    let sources: Vec<_> = CASES.iter().enumerate().map(write).collect();
    let options: Vec<_> = options.iter().map(|option| option.to_string()).collect();
    let classes = folder.join("classes");
    let output = Jdk::find(None).unwrap().compile(&sources, &[], &options, &classes, &folder.join("log")).unwrap();
    assert!(output.succeeded, "{:?}", output.lines);
    let project =
        Project { modules: vec![Module { classes: vec![classes], ..Default::default() }], ..Default::default() };
    Code::read(&project, &Index::read(&project).unwrap()).unwrap()
}

#[test]
fn code_is_compared_and_not_text() {
    for options in [&["-g", "-source", "8", "-target", "8"][..], &["-g"]] {
        let folder = tempfile::tempdir().unwrap();
        let [base, head] = [0, 1].map(|side| compile(&folder.path().join(side.to_string()), side, options));
        let mut diff = diff::diff(&base, &head);
        fields::follow(&mut diff, &base, &head);
        for (number, (source, expected)) in CASES.iter().enumerate() {
            let package = format!("c{number}.");
            let own = diff.methods.iter().filter(|(id, _)| id.starts_with(&package));
            let describe = |(id, changed): (&String, &Changed)| {
                format!("{}: {}", id.split('(').next().unwrap(), changed.how).replace(&package, "")
            };
            assert_eq!(own.map(describe).collect::<Vec<_>>(), *expected, "{source}");
        }
    }
}
