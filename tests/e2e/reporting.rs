//! Tests `report` on the results of real commands, and its page in a real browser.

use crate::browser::Browser;
use crate::harness::{BRIEFLY, Fixture, list, text};
use serde_json::{Value, json};

const OUT: &str = "target/jmhmin";
const AWKWARD: &str = "=1|\"'</code></td><img src=x onerror=alert(1)>&amp;";

fn stored(fixture: &Fixture, name: &str) -> Value {
    serde_json::from_str(&fixture.read(&format!("{OUT}/{name}"))).unwrap()
}

fn reported() -> Fixture {
    let fixture = Fixture::copy("examples/textkit", "a<b>");
    fixture.run("report").refuses(3, "holds no results", "Run `select`");
    let run = format!("run {BRIEFLY}");
    for line in
        ["select --count 3 --bundle 1 --features --max-invocations 1", &run, "evaluate --predict --max-invocations 1"]
    {
        fixture.run(line).ok();
    }
    fixture.run(&format!("compare {OUT}/results.json {OUT}/results.json --out {OUT}")).ok();
    fixture.write(&format!("{OUT}/contest/results.csv"), include_str!("../formats/1/contest.csv"));
    fixture
}

/// Gives every test, method and benchmark an awkward name.
fn rename(fixture: &Fixture) {
    let escaped = AWKWARD.replace('"', "\\\"");
    for name in ["selection.json", "watched.json", "features.json", "results.json", "comparison.json"] {
        let path = format!("{OUT}/{name}");
        let renamed = fixture
            .read(&path)
            .replace("textkit.", &format!("{escaped}.{escaped}"))
            .replace('#', &format!("#{escaped}"));
        fixture.write(&path, renamed);
    }
}

#[test]
fn the_page_shows_what_each_command_left_and_names_stay_text() {
    let fixture = reported();
    let (selection, watched) = (stored(&fixture, "selection.json"), stored(&fixture, "watched.json"));
    let (chosen, predicted) = (&watched["curve"][2], &selection["predicted"]);
    assert_eq!((&chosen["covered"], &chosen["detection"]), (&selection["methods"]["covered"], &predicted["detection"]));
    assert_eq!(chosen["random"][1], predicted["random_detection"]);
    assert!(list(&watched["curve"]).last().unwrap()["detection"].as_f64() > chosen["detection"].as_f64());
    let caught =
        |method: &Value| method["slowdown_ns"].as_f64().map_or(0.0, |nanos| (7.0 - nanos.max(1e3).log10()) / 4.0);
    let mean = list(&watched["methods"]).iter().map(caught).sum::<f64>() / list(&watched["methods"]).len() as f64;
    assert!((mean - predicted["detection"].as_f64().unwrap()).abs() < 1e-9);

    fixture.run("redundant --max-invocations 1").ok();
    fixture.write(&format!("{OUT}/logs/maven.log"), "why it failed");
    let outcome = fixture.json("report");
    assert_eq!(fixture.read(&format!("{OUT}/logs/maven.log")), "why it failed");
    let help = fixture.run("report --help").ok().stdout;
    assert!(help.contains("--tool") && !help.contains("--offline"), "{help}");
    assert_eq!((list(&outcome["sources"]).len(), &outcome["warnings"]), (8, &json!([])));
    let page = fixture.read(text(&outcome["report"]));
    for section in
        ["comparison", "curve", "map", "picks", "rejected", "run", "mutants", "features", "redundant", "contest"]
    {
        assert!(page.contains(&format!("<section id=\"{section}\">")), "{section}");
    }
    for benchmark in list(&selection["benchmarks"]) {
        assert!(page.replace("<wbr>", "").contains(text(&benchmark["tests"][0]).trim_start_matches("textkit.")));
    }

    rename(&fixture);
    fixture.write(&format!("{OUT}/evaluate/prediction.json"), "{");
    fixture.run("report").ok().says("prediction.json is left out");
    let page = fixture.read(&format!("{OUT}/report.html"));
    assert!(page.contains("&#60;img src=x") && !page.contains("<img") && !page.contains("a<b>"));
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_the_keyboard_opens_the_map_and_sorts_and_searches_tables() {
    let fixture = reported();
    rename(&fixture);
    let features = stored(&fixture, "features.json");
    let tests = list(&features["tests"]);
    let mut lines: Vec<_> = tests.iter().map(|test| test["lines"].to_string()).collect();
    lines.sort_by_key(|count| count.parse::<u64>().unwrap());
    let found = Vec::from_iter(tests.iter().map(|test| text(&test["id"])).filter(|id| id.contains("TrieTest")));
    assert!(tests.len() > 15 && !found.is_empty());
    let column = |number: u32| {
        format!(
            "[...document.querySelectorAll('#features tbody td:nth-child({number})')].map(cell => cell.textContent)"
        )
    };

    let mut browser = Browser::open(&fixture, fixture.run("report").ok().stdout.trim());
    for summary in [".tree summary", ".tree details details summary"] {
        browser.shows("document.querySelector('.tree li').checkVisibility()", false);
        browser.tab_to(summary);
        browser.enter();
    }
    browser.shows("document.querySelector('.tree li').checkVisibility()", true);
    browser.shows("document.querySelector('.tiles a:last-of-type').dispatchEvent(new MouseEvent('click'))", true);
    browser.shows("document.querySelector(':target li')?.checkVisibility()", true);
    browser.tab_to("#search");
    browser.write("trietest  IMG");
    browser.shows(&column(1), found);
    browser.escape();
    browser.shows(&format!("{}.length", column(1)), 15);
    browser.tab_to("#features th:nth-child(4) button");
    browser.enter();
    browser.shows(&format!("{}[0]", column(4)), lines.last().cloned());
    browser.write(" ");
    browser.tab_to("#features .foot button");
    browser.enter();
    browser.shows(&column(4), lines);
    browser.shows("document.images.length", 0);
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_a_long_path_pushes_no_column_out_of_sight() {
    let fixture = Fixture::new("small");
    let path = "src/main/java/".repeat(20);
    let mut check: Value = serde_json::from_str(include_str!("../formats/1/check.json")).unwrap();
    check["benchmarks"][0]["evidence"][0]["file"] = json!(path);
    let mut selection: Value = serde_json::from_str(include_str!("../formats/1/selection.json")).unwrap();
    selection["rejected"] = json!([{"test": "p.T#t", "module": "m", "reason": "fails", "detail": path}]);
    fixture.run("report").refuses(3, "holds no results", "Run `select`");
    fixture.write(".jmhmin/check/check.json", check.to_string());
    fixture.write(".jmhmin/selection.json", selection.to_string());
    let mut browser = Browser::open(&fixture, fixture.run("report").ok().stdout.trim());
    for section in ["check", "rejected"] {
        let table = format!("[...document.querySelectorAll('#{section} table')].pop()");
        browser.shows(&format!("{table}.textContent.includes('{path}') && {table}.offsetWidth <= 1100"), true);
    }
}

#[test]
fn the_title_is_the_projects_and_a_method_behind_a_static_field_has_a_test() {
    let fixture = Fixture::traced();
    fixture.edit("src/test/java/p/CalcTest.java", "@Test", "static final String ONCE = p.text.Words.unused(); @Test");
    fixture.run("select").ok();
    let page = fixture.read(fixture.run("report .. --out .jmhmin").ok().stdout.trim());
    assert!(page.contains("<title>small · jmhmin</title>") && page.contains("not timeable</b><code>unused()"));
    assert!(page.contains("<kbd>jmhmin select --budget 1m</kbd>"));
}

#[test]
#[ignore = "needs Chromium"]
fn in_chromium_several_regressions_are_explained_on_a_phone_and_on_a_desktop() {
    let fixture = Fixture::new("growing").branched().with_fake_measurer();
    fixture.edit(
        "src/main/java/growing/Lists.java",
        "seen.add(word)",
        "!new ArrayList<>(kept).toString().contains(word)",
    );
    fixture.edit("src/main/java/growing/Report.java", "append(line);", "append(line).trimToSize();");
    fixture.run("check --test ListsTest").exits(1);
    fixture.run("select --count 2 --bundle 3").ok();
    let page = fixture.run("report").ok().stdout;
    let mut browser = Browser::open(&fixture, page.trim());
    let first = |selector: &str| {
        format!("[...document.querySelectorAll({})].find(one => one.checkVisibility())", json!(selector))
    };
    browser.shows("document.querySelector('h1').textContent", "With this change, 2 methods are slower");
    browser.shows("document.querySelectorAll('article:has(.plot):has(kbd) iframe').length", 4);
    browser.shows("/#distinct\\(|Ljava/.test(document.body.textContent)", false);
    for width in [360, 1280] {
        browser.resize(width);
        browser.value("document.querySelectorAll('details').forEach(one => one.open = true)");
        let too_wide = "[...document.querySelectorAll('html, .tree, #check .scroll, #curve .scroll, #picks .scroll')]";
        browser.shows(&format!("{too_wide}.filter(one => one.scrollWidth > one.clientWidth).length"), 0);
        browser
            .shows("[...document.querySelectorAll('.tree summary code')].every(name => name.offsetHeight < 30)", true);

        for query in ["Lists.distinct", "lists#distinct", "growing.Lists::distinct()", "Report.java addLine"] {
            browser.search(query);
            browser.shows("[...document.querySelectorAll('.tree li')].filter(one => one.checkVisibility()).length", 1);
        }
        browser.search("ListsTest.dropsDuplicates");
        browser.shows("/in Check.*in Picks/.test(document.getElementById('found').textContent)", true);
        browser.search("no such name");
        browser.shows("document.getElementById('found').textContent.startsWith('Nothing')", true);
        let watched = "document.querySelector('.tree li:has(a)')";
        let name = browser.value(&format!(
            "[{watched}.closest('details'), {watched}].map(one => one.querySelector('code').textContent).join('.')"
        ));
        browser.search(text(&name));
        browser.shows("document.getElementById('picks').hidden", true);
        browser.click(&first(".tree li a"));
        browser.has_in_view("document.getElementById(location.hash.slice(1))");
        browser.click("document.querySelector('.tiles a:last-of-type')");
        browser.has_in_view("document.querySelector(':target > summary code')");
    }

    // A sandbox keeps scripts out of a graph's frame, so its page is opened by itself.
    fixture.write("graph.html", text(&browser.value("document.querySelector('iframe').srcdoc")));
    browser.load(&fixture.root.join("graph.html"));
    let narrow =
        "[...document.querySelectorAll('#frames rect')].find(one => (one.getAttribute('width').match(/^[2-8]\\d\\./)))";
    browser.shows(&format!("(window.frame = {narrow}) !== undefined"), true);
    browser.click("frame");
    browser.shows("parseFloat(frame.getAttribute('width'))", 100);
    browser.shows("search('java.lang'), document.getElementById('matched').textContent.startsWith('Matched')", true);
}
