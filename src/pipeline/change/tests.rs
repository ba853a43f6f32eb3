//! Tests the comparison of code. Each case is one class before and after a change, which the real javac compiles.

use super::*;
use crate::domain::ids::MethodId;
use crate::jvm::classes;
use crate::jvm::jdk::Jdk;
use crate::jvm::project::Module;

/// A case's source has `«before¦after»` where the two versions differ. Then come the changed methods, with how each
/// changed. Each case is compiled for Java 8 and for the JDK's own release.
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
    (
        "static «final¦» int[] T = {1}; «final¦» int[] own = {1}; int a() { return T[0]; } int b() { return own[0]; }",
        &["A#a: reads A#T, which is set up differently"],
    ),
    ("int a(int i) { «¦assert i > 0;» return i; }", &["A#a: edited"]),
    ("int «a¦b»(int i) { return «1¦i * i»; } «¦void c() {}»", &["A#b: replaces A#a", "A#c: added"]),
    ("int a(«int i¦long i, int j») { return 1; }", &["A#a: replaces A#a"]),
    (
        "«int a(int i) { return i * i + 1; } int b(int i) { return -i; }¦int c(int j) { return Math.abs(j) / 7; } int d(int i) { return i * i + 2; }»",
        &["A#c: added", "A#d: replaces A#a"],
    ),
    ("private int n, m; class B { int a() { return «n¦m»; } }", &["A$B#a: edited"]),
];

fn compile(folder: &Path, side: usize, options: &[&str]) -> Bytecode {
    let versions = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let source = |(number, (body, _)): (usize, &(&str, _))| {
        let body = versions.replace_all(body, ["$1", "$2"][side]);
        (format!("c{number}/A.java"), format!("package c{number}; import java.util.*; class A {{ {body} }}"))
    };
    compile_sources(folder, CASES.iter().enumerate().map(source), options)
}

fn compile_sources(folder: &Path, sources: impl IntoIterator<Item = (String, String)>, options: &[&str]) -> Bytecode {
    let write =
        |(path, text): (String, String)| files::write(&folder.join(&path), text).map(|()| folder.join(path)).unwrap();
    let sources: Vec<_> = sources.into_iter().map(write).collect();
    let options: Vec<_> = options.iter().map(|option| option.to_string()).collect();
    let classes = folder.join("classes");
    let output = Jdk::find(None).unwrap().compile(&sources, &[], &options, &classes, &folder.join("log")).unwrap();
    assert!(output.succeeded, "{:?}", output.lines);
    let project =
        Project { modules: vec![Module { classes: vec![classes], ..Default::default() }], ..Default::default() };
    Bytecode::read(&project, &ClassIndex::read(&project).unwrap()).unwrap()
}

#[test]
fn code_is_compared_and_not_text() {
    for options in [&["-g", "-source", "8", "-target", "8"][..], &["-g"]] {
        let folder = tempfile::tempdir().unwrap();
        let [base, head] = [0, 1].map(|side| compile(&folder.path().join(side.to_string()), side, options));
        let mut diff = diff::diff(&base, &head);
        fields::add_readers(&mut diff, &base, &head);
        renames::mark_replacements(&mut diff, &base, &head);
        for (number, (source, expected)) in CASES.iter().enumerate() {
            let package = format!("c{number}.");
            let own = diff.methods.iter().filter(|(id, _)| id.starts_with(&package));
            let describe = |(id, changed): (&MethodId, &ChangedMethod)| {
                let name = |text: &str| text.split('(').next().unwrap().replace(&package, "");
                format!("{}: {}", name(id), name(&changed.kind.to_string()))
            };
            assert_eq!(own.map(describe).collect::<Vec<_>>(), *expected, "{source}");
        }
    }
}

#[test]
fn annotations_that_frameworks_read_are_a_change_and_those_for_compilers_are_not() {
    let kept =
        "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface K { int value(); }";
    let outline = |source: &str| {
        let folder = tempfile::tempdir().unwrap();
        let mut code = compile_sources(folder.path(), [("A.java".into(), format!("{kept} {source}"))], &[]);
        code.classes.remove("A").unwrap()
    };
    let causes = |before: &str, after: &str| {
        let mut indirect = IndirectChanges::default();
        indirect.add_annotations(&outline(before), &outline(after));
        indirect.causes.len()
    };
    let before = "class A { @K(1) int n; }";
    for (after, expected) in [
        ("@K(1) class A { @K(1) int n; }", 1),
        ("class A { @K(2) int n; }", 1),
        ("@Deprecated class A { @K(1) int n; }", 0),
    ] {
        assert_eq!(causes(before, after), expected, "{after}");
    }
    let on_methods = |annotation: &str| {
        let class = outline(&format!("class A {{ {annotation} static <T> void f(T... all) {{}} }}"));
        Vec::from_iter(class.methods.iter().map(|method| method.annotations))
    };
    assert!(on_methods("") == on_methods("@SafeVarargs") && on_methods("") != on_methods("@K(1)"));
    let parameters = |value: u8| format!("interface A {{ void f(@Deprecated int a, @K({value}) int b); }}");
    assert_eq!(causes(&parameters(1), &parameters(2)), 1, "an annotation for compilers hides no other");
}

#[test]
fn only_what_a_test_expects_is_left_out_of_its_actions() {
    // Each case has the two versions of a test's body, and says whether they do the same work.
    let cases = [
        ("assertEquals(«1¦2», f(7));", true),
        ("assertEquals(1, f(«7¦8»));", false),
        ("Object want = Arrays.asList(«1¦2», 3); assertEquals(want, f(7));", true),
        ("assertEquals(new StringBuilder(\"«a¦b»\").toString(), String.valueOf(f(7)));", true),
        ("int n = «7¦8»; assertEquals(n, f(n));", false),
        ("int n = «7¦8»; assertEquals(n, (Runnable) () -> f(n));", false),
        ("assertEquals(true, java.util.stream.IntStream.range(0, «7¦8»).allMatch(i -> f(i) > 0));", false),
        ("int sum = 0; for (int i = 0; i < «7¦8»; i++) { sum += f(i); } assertEquals(1, sum);", false),
        ("List<Integer> all = new ArrayList<>(); all.add(«7¦8»); assertEquals(all, f(all.get(0)));", false),
        ("assertEquals(1, f(7)); «¦assertEquals(1, f(7));»", false),
    ];
    let versions = regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap();
    let actions = ["$1", "$2"].map(|side| {
        let bodies = cases
            .iter()
            .zip(0..)
            .map(|((body, _), number)| format!("void t{number}() {{ {} }}", versions.replace_all(body, side)));
        let helpers = "static int f(int i) { return i; } static void assertEquals(Object a, Object b) {}";
        let (folder, source) = (
            tempfile::tempdir().unwrap(),
            format!("import java.util.*; class A {{ {} {helpers} }}", bodies.collect::<String>()),
        );
        compile_sources(folder.path(), [("A.java".into(), source)], &[]);
        let actions = classes::read_with(&[folder.path().join("classes")], |file| {
            let tests = file.methods.iter().filter(|info| info.name.starts_with('t'));
            tests.map(|info| test_actions::list_actions(file, info, |class| class == "A")).collect::<Vec<_>>()
        });
        actions.unwrap().remove("A").unwrap()
    });
    for (number, (body, is_the_same)) in cases.iter().enumerate() {
        assert_eq!(actions[0][number] == actions[1][number], *is_the_same, "{body}: {:?}", actions[0][number]);
    }
}

#[test]
fn the_changes_that_counts_miss_are_told_from_the_others() {
    let (long, huge) = ("n++;".repeat(40), "n++;".repeat(900));
    let subtype = "static class B extends A { int a() { return 2; } }";
    // Each case has a class's body with both versions, and part of the reason for each changed method that has one.
    let cases = [
        ("int n; int a() { return n + «1¦2»; }".into(), vec![]),
        ("«¦volatile» int n; int a() { return n; }".into(), vec!["`volatile` or `final`"]),
        ("static «final¦» int[] T = {1}; int a() { return T[0]; }".into(), vec!["`volatile` or `final`"]),
        ("«¦synchronized» void a() {} void b() { «¦synchronized (this)» {} }".into(), vec!["a further lock"; 2]),
        ("«synchronized¦» void a() {}".into(), vec![]),
        (format!("int n; void a() {{ «¦{long}» }} void b() {{ {long} «¦n++;» }}"), vec!["too large to be inlined"]),
        (format!("int n; void a() {{ {long} «¦{huge}» }}"), vec!["too large to be compiled"]),
        (
            "int a() { return 1; } static class B extends A { «¦int a() { return 2; } void b() {}» }".into(),
            vec!["is a further target"],
        ),
        (
            format!("int a() {{ return 1; }} A make() {{ return new «A¦B»(); }} {subtype}"),
            vec!["creates a further target"],
        ),
    ];
    let (versions, folder) = (regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap(), tempfile::tempdir().unwrap());
    let [base, head] = ["$1", "$2"].map(|side| {
        let source = |(number, (body, _)): (usize, &(String, _))| {
            (
                format!("c{number}/A.java"),
                format!("package c{number}; class A {{ {} }}", versions.replace_all(body, side)),
            )
        };
        compile_sources(&folder.path().join(&side[1..]), cases.iter().enumerate().map(source), &[])
    });
    let mut diff = diff::diff(&base, &head);
    fields::add_readers(&mut diff, &base, &head);
    let code = uncounted::BothVersions { base: &base, head: &head };
    for (number, (source, expected)) in cases.iter().enumerate() {
        let own = diff.methods.iter().filter(|(id, _)| id.starts_with(&format!("c{number}.")));
        let found: Vec<_> = own
            .filter_map(|(id, changed)| code.what_counts_miss(&changed.kind, base.method(id), head.method(id)?))
            .collect();
        let fits =
            found.len() == expected.len() && found.iter().zip(expected).all(|(found, part)| found.contains(part));
        assert!(fits, "{source:.200}: {found:?}");
    }
}

#[test]
fn a_search_or_a_further_loop_inside_a_loop_is_noticed() {
    let source = "import java.util.*; class A { int n;
        void once(List<Integer> all) { for (int i : all) { if (i == 0) { continue; } n++; } while (n > 9) { n--; } all.contains(1); }
        void searches(List<Integer> all) { for (int i : all) { all.contains(i); } }
        void nests(List<Integer> all) { for (int i : all) { for (int j : all) { n++; } } }
        void none() {} }";
    let code = compile_sources(tempfile::tempdir().unwrap().path(), [("A.java".into(), source.into())], &[]);
    let loops = |name: &str| &code.methods().find(|body| body.name() == name).unwrap().loops;
    let grew = ["once", "searches", "nests"].map(|name| loops(name).growth(loops("none")).is_some());
    assert_eq!((grew, loops("nests").growth(loops("nests"))), ([false, true, true], None));
}

#[test]
fn an_argument_keeps_its_value_when_its_type_is_widened() {
    let cases =
        [("-1", "-1L", true), ("7", "7.0", true), ("300", "300L", true), ("0.1f", "0.1", true), ("7", "8L", false)];
    let calls: String = cases.iter().map(|(narrow, wide, _)| format!("f({narrow}); f({wide});")).collect();
    let overloads = ["int", "long", "float", "double"].map(|name| format!("static void f({name} n) {{}}")).concat();
    let folder = tempfile::tempdir().unwrap();
    compile_sources(
        folder.path(),
        [("A.java".into(), format!("class A {{ void t() {{ {calls} }} {overloads} }}"))],
        &[],
    );
    let actions = classes::read_with(&[folder.path().join("classes")], |file| {
        test_actions::list_actions(file, file.methods.iter().find(|info| info.name == "t").unwrap(), |_| true)
    });
    let argument = |action: &test_actions::Action| match action {
        test_actions::Action::Call { arguments, .. } => arguments.first().cloned(),
        _ => None,
    };
    let arguments: Vec<_> = actions.unwrap()["A"].iter().filter_map(argument).collect();
    let are_equal: Vec<_> = arguments.chunks(2).map(|pair| pair[0].has_the_value_of(&pair[1])).collect();
    assert_eq!(are_equal, cases.map(|(.., is_equal)| is_equal));
}

#[test]
fn the_changed_range_lies_between_what_both_versions_start_and_end_with() {
    // Each of these statements is one instruction.
    let cases = [("a++; «b++¦b--»; c++;", 1..2), ("a++; «¦b++; b--;» c++;", 1..3), ("a++; «b++;¦» c++;", 1..2)];
    let (versions, folder) = (regex::Regex::new("«([^¦]*)¦([^»]*)»").unwrap(), tempfile::tempdir().unwrap());
    let method = |(number, body): (usize, &str)| format!("void m{number}(int a, int b, int c) {{ {body} }}");
    let methods: String = cases.iter().map(|(body, _)| *body).enumerate().map(method).collect();
    let [base, head] = ["$1", "$2"].map(|side| {
        let source = format!("class A {{ {} }}", versions.replace_all(&methods, side));
        compile_sources(&folder.path().join(&side[1..]), [("A.java".into(), source)], &[])
    });
    for (number, (body, expected)) in cases.into_iter().enumerate() {
        let id = MethodId::from(format!("A#m{number}(III)V").as_str());
        let [old, new] = [&base, &head].map(|code| &code.method(&id).unwrap().instructions);
        assert_eq!(diff::changed_range(old, new), expected, "{body}");
    }
}
