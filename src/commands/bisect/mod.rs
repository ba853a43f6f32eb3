//! `jmhmin bisect` finds the commits that made the code slower between two revisions.
//!
//! [`by_counts`] finds the tests whose counts rose, and the [`search`] follows those to their commits. If time confirms
//! none of them, a whole check of the two revisions looks for what counts miss, and [`by_checks`] follows that instead.

mod by_checks;
mod by_counts;
mod checking;
pub mod report;
mod search;
mod session;

use crate::commands::common::{Caller, CommonFlags};
use crate::pipeline::change::{ProjectSource, Repository, Snapshots};
use crate::pipeline::test_filter::TestFilter;
use crate::settings::{BisectOptions, Resolve, cache_key};
use crate::system::text::counted;
use crate::system::{errors, files, progress};
use anyhow::Result;
use by_checks::CheckedRegressions;
use by_counts::CountedRises;
use report::BisectReport;
use search::Search;
use session::Session;

#[derive(clap::Args)]
pub struct Bisect {
    #[command(flatten)]
    common: CommonFlags,
    /// A revision that is fast
    #[arg(long, value_name = "REV", help_heading = "The search")]
    good: String,
    /// A later revision that is slow
    #[arg(long, value_name = "REV", default_value = "HEAD", help_heading = "The search")]
    bad: String,
    #[command(flatten)]
    flags: BisectOptions,
}

impl Bisect {
    pub fn execute(&self, caller: &Caller) -> Result<()> {
        let workspace = self.common.open(caller)?;
        // Commits are judged by checks, so what the settings forbid a check must hold here too.
        let (out, options) = (&workspace.out, self.flags.resolve(&workspace.settings_file.for_command("check")?)?);
        // An earlier search's answer must not pass for this one's.
        files::remove(&out.bisect_json())?;
        let repository = Repository::of(&workspace)?;
        let (good, bad) = (repository.resolve(&self.good)?, repository.resolve(&self.bad)?);
        let line = repository.line([&good, &bad], ["--good", "--bad"])?;
        let mut report = BisectReport::new(good.clone(), bad.clone(), line.len() - 1);
        let with_code = line[1..].iter().filter(|commit| commit.may_change_code).count();
        if with_code > 0 {
            progress::say(format!(
                "Searching {}, of which {with_code} may change code",
                counted(line.len() - 1, "commit")
            ));
            let source = ProjectSource::of(&workspace, &repository.top);
            let mut settings = cache_key(&options)?;
            settings.remove("max-culprits");
            let key = files::checksum((&good, &bad, serde_json::to_string(&(settings, &source))?));
            let snapshots = Snapshots::open(&source, out)?;
            let session = Session::resume(out.unfinished_bisection(), key, &options, &snapshots, [&good, &bad])?;
            // This refuses a wrong --package.
            TestFilter::new(&session.bad.index, &options.test_filter, &options.trace)?;
            let search = Search { session: &session, repository: &repository, most: options.bisect.max_culprits() };
            CountedRises::with(&session, |rises| search.add_culprits(&line, rises, &mut report))?;
            if !report.has_found_a_commit() {
                search.add_culprits(&line, &CheckedRegressions::find(&session, &mut report)?, &mut report)?;
            }
            report.not_built = session.finish()?;
            snapshots.discard_all()?;
        }
        report.conclude();
        files::write_json(&out.bisect_json(), &report)?;
        self.common.output.print(&report, || report.text())?;
        match (report.has_found_a_commit(), report.is_slower) {
            (true, _) => Ok(()),
            (false, true) => Err(errors::failed(
                format!(
                    "{} is slower than {}, but no commit between them proved slower by itself",
                    self.bad, self.good
                ),
                "`jmhmin history` shows what each commit adds. On a noisy machine, try again.",
            )),
            (false, false) => Err(errors::not_found(
                format!("{} is not slower than {}", self.bad, self.good),
                "Name an earlier --good, or lower --threshold. jmhmin sees only what the project's tests run.",
            )),
        }
    }
}
