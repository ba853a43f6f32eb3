//! Tests that `check` grows the tests' inputs, reports what it finds on them, and does no harm with them.

use crate::harness::{Fixture, Outcome, java, jdk_program, list, other_jdk, outcomes, text};
use serde_json::Value;
use std::collections::BTreeMap;
use std::net::{TcpListener, UdpSocket};

const LISTS: &str = "src/main/java/growing/Lists.java";
const ALGORITHMS: &str = "src/main/java/growing/Algorithms.java";

fn by_method(entries: &Value) -> BTreeMap<&str, &Value> {
    list(entries).iter().map(|entry| (text(&entry["method"]).split(['#', '(']).nth(1).unwrap(), entry)).collect()
}

/// Compiles a kept benchmark with only the project and JMH, and lets JMH run it at this size.
fn run_kept_benchmark(fixture: &Fixture, file: &str, size: &Value) {
    let module = &fixture.json("project")["modules"][0];
    let jmh = list(&module["tools"]["jmh"]).iter().chain(list(&module["classes"])).map(text);
    let classpath = std::env::join_paths(jmh.chain(["kept"])).unwrap();
    let mut javac = jdk_program("javac");
    javac
        .args([
            "-processor",
            "org.openjdk.jmh.generators.BenchmarkProcessor",
            "-d",
            "kept",
            "-sourcepath",
            ".jmhmin/check/grown",
            file,
            "-cp",
        ])
        .arg(&classpath);
    Outcome::of(javac.current_dir(&fixture.root)).ok();
    let options = format!("org.openjdk.jmh.Main -foe true -f 0 -bm ss -wi 0 -i 1 -p size={size}");
    let mut jmh = java();
    jmh.args(["-Djmh.ignoreLock=true", "-cp"]).arg(&classpath).args(options.split(' '));
    assert!(Outcome::of(jmh.current_dir(&fixture.root)).ok().stdout.contains("us/op"));
}

#[test]
fn a_change_of_order_fails_and_can_be_repeated_and_kept() {
    let fixture = Fixture::new("growing").branched().with_fake_measurer();
    fixture.edit(LISTS, "seen.add(word)", "!new ArrayList<>(kept).toString().contains(word)");
    fixture.edit("src/main/java/growing/Report.java", "append(line);", "append(line).trimToSize();");
    let report = fixture.run("check --test ListsTest --format json").exits(1).printed();
    for method in ["distinct", "addLine"] {
        let finding = by_method(&report["methods"])[method];
        assert_eq!([&finding["outcome"], &finding["reason"]], ["regressed", "it was linear, and is now quadratic"]);
    }
    let row = |test: &str| {
        let is_wanted = |row: &&Value| row["verdict"] == "regressed" && text(&row["tests"][0]).contains(test);
        list(&report["benchmarks"]).iter().find(is_wanted).unwrap()
    };
    let (repeated, grown) = (row("addsALine"), row("dropsDuplicates"));
    assert!(text(&repeated["grown"]["description"]).contains("Report.addLine is made n times on its receiver"));
    assert_eq!(grown["suspects"][0], "growing.Lists#distinct(Ljava/util/List;)Ljava/util/List;");
    assert!(list(&report["costs"]).iter().any(|cost| cost["scale"] == grown["scale"] && cost["scale"] != 1));
    run_kept_benchmark(&fixture, text(&grown["grown_benchmark_file"]), &grown["scale"]);

    let again = fixture.run(text(&grown["reproduce"]).strip_prefix("jmhmin ").unwrap()).exits(1).stdout;
    assert!(again.contains("This was linear, and is now quadratic.") && again.contains("× at n = 64"), "{again}");
    assert_eq!(again.matches(&format!("with its input grown {}×, in Lists.distinct\n", grown["scale"])).count(), 1);
}

#[test]
#[ignore = "slow"]
fn a_list_in_place_of_a_set_does_not_fail_for_holding_duplicates() {
    let (fixture, file) = (Fixture::new("growing"), "src/main/java/growing/Names.java");
    fixture.write(
        file,
        r#"package growing; import java.util.*; class Names { Collection<String> all = new LinkedHashSet<>();
           void add(String name) { all.add(name); } void addAll(List<String> names) { all.addAll(names); }
           void addNobody() { all.add(""); }
           void print(StringBuilder into) { for (String name : all) { into.append(String.format("%9s", name)); } } }"#,
    );
    fixture.write(
        "src/test/java/growing/NamesTest.java",
        r#"package growing; class NamesTest { @org.junit.jupiter.api.Test void prints() { Names names = new Names();
           names.add("a"); names.addNobody(); names.addAll(java.util.Arrays.asList("b"));
           names.print(new StringBuilder()); } }"#,
    );
    let fixture = fixture.branched().with_fake_measurer();
    fixture.edit(file, "new LinkedHashSet<>", "new ArrayList<>");
    let report = fixture.run("check --test NamesTest --format json").ok().printed();
    assert!(list(&report["benchmarks"]).iter().all(|row| row["scale"] == 1), "{report}");
    assert!(fixture.read(".jmhmin/logs/grown-runs.log").contains("repeat=Names.add,size=16: Finished"));
}

#[test]
#[ignore = "slow"]
fn a_fix_that_reads_on_where_the_base_stopped_does_not_fail_for_its_larger_result() {
    let (fixture, file) = (Fixture::new("growing"), "src/main/java/growing/Fields.java");
    fixture.write(
        file,
        r#"package growing; class Fields { java.util.List<char[]> all = new java.util.ArrayList<>();
           Fields(String text) { for (int i = 0; i < text.length(); i++) {
               if (text.charAt(i) == ',') break; all.add(new char[] {text.charAt(i)}); } }
           public String toString() { return new String(new char[all.size()]); } }"#,
    );
    fixture.write(
        "src/test/java/growing/FieldsTest.java",
        r#"package growing; class FieldsTest { @org.junit.jupiter.api.Test void reads() { new Fields("a,"); } }"#,
    );
    let fixture = fixture.branched().with_fake_measurer();
    fixture.edit(file, "break;", "continue;");
    fixture.run("check --test FieldsTest").ok();
    // The same cost for the base's result is a regression.
    fixture.edit(file, "new char[all.size()]", "new char[1]");
    fixture.run("check --test FieldsTest").exits(1).says("with its input grown");
}

#[test]
fn the_orders_of_known_algorithms_are_fitted_and_a_loop_without_an_input_is_named() {
    let fixture = Fixture::new("growing").branched();
    fixture.write(ALGORITHMS, fixture.read(ALGORITHMS).replace("marker = 1", "marker = 2"));
    fixture.edit(LISTS, "i < 10", "i != 10");
    let report = fixture.run("check --format json").ok().never_says("Measuring").printed();
    let expected = [
        ("constant", "first"),
        ("logarithmic", "binarySearch bitLength"),
        ("linear", "sum reverse frequencies countLines totalLength depth"),
        ("n log n", "mergeSort heapSort distinctInOrder"),
        ("quadratic", "insertionSort concatenate editDistance withoutDuplicates multiplicationTable"),
        ("cubic", "triplesOfZero longestPath"),
        ("worse than cubic", "fibonacci"),
    ];
    let expected = expected.iter().flat_map(|(order, methods)| methods.split(' ').map(move |method| (method, *order)));
    let fitted = by_method(&report["growth"]).into_iter().map(|(method, one)| (method, text(&one["order_after"])));
    assert_eq!(BTreeMap::from_iter(fitted), expected.collect());

    let findings = by_method(&report["methods"]);
    assert!(
        text(&findings["total"]["reason"]).contains("could not be grown, so it was checked only up to its tests' size")
    );
    assert_eq!((&findings["total"]["outcome"], &findings["sum"]["reason"]), (&"unchanged".into(), &Value::Null));
}

/// Checks code that acts outside its JVM or runs away, but only on an input that is larger than its test's.
fn stops_each_grown_run_in_time(fixture: Fixture, flags: &str) {
    let fixture = fixture.branched().with_fake_measurer();
    let (server, datagrams) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let [address, datagram_address] = [server.local_addr(), datagrams.local_addr()]
        .map(|address| format!("new java.net.InetSocketAddress(\"127.0.0.1\", {})", address.unwrap().port()));
    fixture.write("effects/kept", "kept");
    let effects = [
        r#"new java.io.FileOutputStream("effects/stream").close()"#.to_owned(),
        r#"new java.io.RandomAccessFile("effects/random", "rw").close()"#.into(),
        r#"java.nio.file.Files.write(java.nio.file.Paths.get("effects/kept"), new byte[1])"#.into(),
        r#"java.nio.file.Files.delete(java.nio.file.Paths.get("effects/kept"))"#.into(),
        r#"java.nio.file.Files.createDirectory(java.nio.file.Paths.get("effects/made"))"#.into(),
        r#"new java.io.File("effects/kept").renameTo(new java.io.File("effects/renamed"))"#.into(),
        r#"new ProcessBuilder("touch", "effects/process").start().waitFor()"#.into(),
        format!("new java.net.Socket().connect({address})"),
        format!("java.nio.channels.SocketChannel.open({address})"),
        format!("new java.net.DatagramSocket().send(new java.net.DatagramPacket(new byte[1], 1, {datagram_address}))"),
        "System.exit(1)".into(),
    ];
    let effects: String =
        effects.iter().map(|effect| format!("try {{ {effect}; }} catch (Throwable e) {{}}")).collect();
    fixture.edit(
        LISTS,
        "return text.length();",
        &format!("if (text.length() > 3) {{ {effects} }} return text.length();"),
    );
    fixture.edit(LISTS, "Set<String> seen", "while (words.size() > 3) {} Set<String> seen");
    let too_much_memory = "if (numbers.length > 3) { marker = new long[1 << 28].length; } long sum = 0;";
    fixture.edit(ALGORITHMS, "long sum = 0;", too_much_memory);
    fixture.edit(ALGORITHMS, "return reversed.toString();", "marker = 2; return reversed.toString();");
    let report = fixture.run(&format!("check --format json --budget 1ms{flags}")).ok().printed();

    assert_eq!(crate::harness::tree(&fixture.root.join("effects")), [("kept".into(), b"kept".into())].into());
    assert!(!fixture.root.join("effects/made").exists());
    server.set_nonblocking(true).and(datagrams.set_nonblocking(true)).unwrap();
    assert!(server.accept().is_err() && datagrams.recv(&mut [0]).is_err());
    let log = fixture.read(".jmhmin/logs/grown-runs.log");
    for (test, ending) in [("measuresAText", "HasEffects"), ("dropsDuplicates", "TooLarge"), ("#sum ", "TooLarge")] {
        assert!(log.lines().any(|line| line.contains(test) && line.contains(&format!("; {ending}"))), "{test}: {log}");
    }
    assert!(!log.contains("ended its JVM"), "{log}");
    let growth = by_method(&report["growth"]);
    assert!(
        growth["reverse"]["order_after"] == "linear" && !growth.contains_key("sum") && !growth.contains_key("length")
    );
    assert!(text(&growth["distinct"]["input"]).starts_with("way=each-element,"), "the runaway's other growths go on");
    assert_eq!(outcomes(&report)["growing.Algorithms.reverse(String)"], "unchanged");
}

#[test]
fn a_grown_run_is_stopped_before_any_outside_effect_and_at_its_limits() {
    stops_each_grown_run_in_time(Fixture::new("growing"), "");
}

#[test]
#[ignore = "needs JDK8_HOME and JDK25_HOME"]
fn jdk_8_and_jdk_25_stop_grown_runs_too() {
    for variable in ["JDK8_HOME", "JDK25_HOME"] {
        let fixture = Fixture::new("growing").with_normal_jvms();
        stops_each_grown_run_in_time(fixture, &format!(" {}", other_jdk("growing", variable)));
    }
}
