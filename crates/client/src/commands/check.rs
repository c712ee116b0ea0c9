//! `hexabang check`.

use std::io;
use std::time::Duration;

use anyhow::ensure;
use hexabang_engine::Rules;
use hexabang_table::Address;
use hexabang_table::check::{Finding, Grade, Target, check};

const EXAMPLES: &str = "\
Examples:
  hexabang check localhost:4711
  hexabang check localhost:4712 --game hexabang:10x10 --dialogue

The exit status is 0 if the generator does all that it must.";

/// How much of its dialogue a failed check shows.
const LAST_LINES: usize = 8;

/// Find out whether a generator speaks SHP correctly, and what is wrong if not
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The generator: HOST[:PORT], or shps://HOST[:PORT] for TLS
    address: Address,

    /// A game that it must play; may be repeated [default: whichever it accepts]
    #[arg(short, long)]
    game: Vec<Rules>,

    /// Seconds to wait for an answer, beyond the time that the request allows
    #[arg(long, value_name = "SECONDS", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    wait: u32,

    /// Show the whole dialogue of every check
    #[arg(long)]
    dialogue: bool,

    #[command(flatten)]
    access: crate::access::Args,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut target = Target::new(args.address);
    target.access = args.access.read().map_err(crate::exit::wrong_call)?;
    target.games = args.game;
    target.patience = Duration::from_secs(args.wait.into());

    let mut findings: Vec<Finding> = Vec::new();
    let mut shown = Ok(());
    let mut report = |finding: Finding| {
        if shown.is_ok() {
            shown = show(&finding, findings.last(), args.dialogue);
        }
        findings.push(finding);
    };
    super::block_on(async {
        check(&target, &mut report).await;
        Ok(())
    })?;

    let count = |required, grade| {
        findings.iter().filter(|one| (one.required, one.grade) == (required, grade)).count()
    };
    let failed = count(true, Grade::Failed);
    let summary = shown.and_then(|()| {
        let [offered, absent, faulty] = [Grade::Passed, Grade::Absent, Grade::Failed].map(|grade| count(false, grade));
        let passed = count(true, Grade::Passed);
        outln!("\nRequired: {passed} passed, {failed} failed. Optional: {offered} offered, {absent} not, {faulty} faulty.")
    });
    ensure!(failed == 0, "{} does not do all that a generator must", target.address);
    Ok(summary?)
}

fn show(finding: &Finding, previous: Option<&Finding>, whole_dialogue: bool) -> io::Result<()> {
    if previous.map(|previous| previous.required) != Some(finding.required) {
        outln!("{}", if finding.required { "A generator must:" } else { "\nA generator may:" })?;
    }
    let Finding { name, cause, .. } = finding;
    match finding.grade {
        Grade::Passed => outln!("  ok    {name}"),
        Grade::Absent => outln!("  no    {name} ({cause})"),
        Grade::Failed => outln!("  {}  {name}: {cause}", if finding.required { "FAIL" } else { "warn" }),
    }?;
    let lines: Vec<&str> = finding.dialogue.lines().collect();
    let from = match finding.grade {
        _ if whole_dialogue => 0,
        Grade::Failed => lines.len().saturating_sub(LAST_LINES),
        _ => lines.len(),
    };
    lines[from..].iter().try_for_each(|line| outln!("          {line}"))
}
