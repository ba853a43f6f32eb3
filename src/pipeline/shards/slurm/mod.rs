//! Measures the shards as a Slurm job array. All state is in the output folder and in Slurm's queue, so a later call
//! can take over. A shard is done when its file exists, which is written whole or not at all.

mod queue;
pub mod task;

use super::plan::PlanFile;
use super::shard_file::ShardFile;
use super::{MergedShards, PlannedWork, Planner, ShardOutcome};
use crate::jvm::build::Workspace;
use crate::settings::{Resolve, Shard, ShardSettings};
use crate::system::process::ProcessOutput;
use crate::system::progress::{self, Progress};
use crate::system::text::counted;
use crate::system::{errors, files, interrupt, secrets};
use anyhow::Result;
use queue::Queue;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};
use task::SlurmJob;

/// A file from another node may take this long to show on a shared file system. By default, NFS remembers for up to a
/// minute that a file is missing.
const FILE_DELAY: Duration = Duration::from_secs(70);

/// Submits the shards, waits for them and gives their findings. Ctrl-C cancels the jobs, but closing the terminal does
/// not.
pub fn measure_as_job_array<P: Planner>(
    workspace: &Workspace,
    settings: &ShardSettings,
    folder: &Path,
    planner: &mut P,
) -> Result<ShardOutcome<P::Work>> {
    let queue = Queue::new(
        &workspace.out,
        P::Work::COMMAND,
        settings.slurm.resolve(&workspace.settings_file.for_command(P::Work::COMMAND)?)?,
    )?;
    let job = resume_or_create_job(&queue, settings, folder, planner)?;
    let busy: Vec<_> = (1..=job.plan.shards.len()).filter(|shard| !job.plan.indexes(*shard).is_empty()).collect();
    let watcher = JobWatcher { queue: &queue, folder, of: job.plan.shards.len() };
    if let Err(error) = watcher.until_done(&busy) {
        if interrupt::check_interrupt().is_err() && !interrupt::has_hung_up() {
            interrupt::despite_interrupt(|| queue.cancel())?;
            progress::say("Cancelled the jobs");
        }
        return Err(error);
    }
    let parts =
        busy.iter().map(|shard| ShardFile::read(&task::shard_file(folder, *shard))).collect::<Result<Vec<_>>>()?;
    let whole =
        MergedShards { plan: job.plan, findings: parts.into_iter().flatten().map(|part| part.findings).collect() };
    // The next call is to measure again. The shards' files stay until then.
    SlurmJob::close(folder)?;
    let (work, findings) = whole.open()?;
    Ok(ShardOutcome::Whole(work, findings))
}

/// Gives the job that is under way, or else a new one.
fn resume_or_create_job<P: Planner>(
    queue: &Queue,
    settings: &ShardSettings,
    folder: &Path,
    planner: &mut P,
) -> Result<SlurmJob> {
    let count = settings.shards.map(usize::from);
    let named = settings.plan.as_deref().map(|file| PlanFile::follow(file, count, planner)).transpose()?;
    let inputs = planner.inputs()?;
    let is_meant = |job: &SlurmJob| match &named {
        Some(saved) => saved.plan.id == job.plan.id,
        None => job.plan.suits(&inputs, count.unwrap_or(job.plan.shards.len()), planner),
    };
    if let Some(job) = SlurmJob::open(folder, &secrets::known_values()).filter(|job| is_meant(job) && job.is_intact()) {
        progress::say("Going on with the shards that were submitted before");
        return Ok(job);
    }
    if !queue.shards()?.is_empty() {
        progress::warn("cancelling the jobs of an earlier call, which had other code or settings");
        queue.cancel()?;
        while !queue.shards()?.is_empty() {
            interrupt::pause(Duration::from_secs(1))?;
        }
    }
    files::remove(folder)?;
    let saved = named.map_or_else(|| PlanFile::make(settings.count(), planner), Ok)?;
    let compiled = planner.compile(&saved.plan.work()?, &saved.sources, Some(&folder.join("stage")))?;
    SlurmJob::create(folder, saved.plan, compiled)
}

/// A watcher submits shards until each is done or has used up its retries.
struct JobWatcher<'a> {
    queue: &'a Queue,
    folder: &'a Path,
    of: usize,
}

#[derive(Default)]
struct Attempts {
    submitted: usize,
    /// Since this time the shard has been neither done nor in the queue.
    missing_since: Option<Instant>,
}

impl JobWatcher<'_> {
    fn until_done(&self, shards: &[usize]) -> Result<()> {
        let task = format!("Measuring {} on Slurm as {}", counted(shards.len(), "shard"), self.queue.name);
        let (progress, start) = (Progress::new(&task, shards.len()), Instant::now());
        let mut open: BTreeMap<_, _> = shards.iter().map(|shard| (*shard, Attempts::default())).collect();
        let (mut lost, mut last_state) = (Vec::new(), String::new());
        loop {
            // The queue is read before the files are looked for, or a job that ends in between would seem lost.
            let queued = self.queue.shards()?;
            let before = open.len();
            open.retain(|shard, _| !task::shard_file(self.folder, *shard).exists());
            (open.len()..before).for_each(|_| progress.step());
            let mut due = Vec::new();
            for (shard, attempts) in &mut open {
                match *attempts.missing_since.get_or_insert(Instant::now()) {
                    _ if queued.contains_key(shard) => attempts.submitted = attempts.submitted.max(1),
                    missing_since if attempts.submitted > 0 && missing_since.elapsed() < FILE_DELAY => continue,
                    _ if attempts.submitted > self.queue.settings.retries() => lost.push(*shard),
                    _ => {
                        if attempts.submitted > 0 {
                            progress
                                .say(format!("  shard {} ended unfinished, and is submitted again", self.name(*shard)));
                        }
                        attempts.submitted += 1;
                        due.push(*shard);
                    }
                }
                attempts.missing_since = None;
            }
            open.retain(|shard, _| !lost.contains(shard));
            if open.is_empty() {
                return lost.first().map_or(Ok(()), |first| Err(self.failure(*first, lost.len())));
            }
            if !due.is_empty() {
                self.queue.submit(self.folder, &due)?;
            }
            let running = open.keys().filter(|shard| queued.get(*shard).is_some_and(|job| job.is_running)).count();
            let done = shards.len() - open.len() - lost.len();
            let state = format!(
                "  {done} done, {running} running, {} waiting{}",
                open.len() - running,
                queue::describe_holds(&queued)
            );
            if state != last_state {
                progress.say(&state);
                last_state = state;
            }
            // A cluster's controller is not to be asked every second for hours.
            interrupt::pause((start.elapsed() / 30).clamp(Duration::from_secs(1), Duration::from_secs(30)))?;
        }
    }

    fn name(&self, number: usize) -> Shard {
        Shard { number, of: self.of }
    }

    fn failure(&self, first: usize, all: usize) -> anyhow::Error {
        let log = queue::log(self.folder, first);
        let lines = files::read_text(&log).unwrap_or_default().lines().map(String::from).collect();
        let (times, excerpt) = (
            counted(self.queue.settings.retries() + 1, "time"),
            ProcessOutput { succeeded: false, lines }.excerpt("error"),
        );
        errors::failed(
            format!("{} failed {times}. The first is {}:{excerpt}", counted(all, "shard"), self.name(first)),
            format!(
                "See {}. Every node needs jmhmin, the JDK, the project and its jars at the same paths. \
                 The same command submits only the unfinished shards.",
                log.display()
            ),
        )
    }
}
