//! A benchmark's results, for reading.

use burnish::{
    bench::{Change, Comparison, Record, Report, SUITE_SIZE, Spread, SuiteResult},
    scene::printable,
};
use std::io::{Result, Write};

pub fn write_record(out: &mut impl Write, record: &Record) -> Result<()> {
    let Report { device, driver, size: [width, height], frames, warmup, .. } = &record.runs()[0];
    writeln!(out, "{device}, {driver}\n{width}x{height}, {frames} frames after {warmup} to warm up")?;
    record.runs().iter().try_for_each(|report| write_run(out, report))?;

    let Record::Many { runs, suite, .. } = record else { return Ok(()) };
    writeln!(out, "\n{:<24}{:>10}{:>10}{:>10}", "scene", "lights", "ms", "fps")?;
    for Report { scene, lights, frame_ms: Spread { median, .. }, .. } in runs {
        writeln!(out, "{:<24}{lights:>10}{median:>10.3}{:>10.1}", printable(scene), 1e3 / median)?;
    }
    if let Some(SuiteResult { version, score: Some(score), comparable }) = suite {
        writeln!(out, "\nscore {score:.1} (suite {version}; the geometric mean of the frames per second)")?;
        if !comparable {
            let (width, height) = SUITE_SIZE.into();
            writeln!(
                out,
                "This score is not comparable with others: the standard run is at {width}x{height}, without validation."
            )?;
        }
    }
    Ok(())
}

fn write_run(out: &mut impl Write, report: &Report) -> Result<()> {
    writeln!(out, "\n{}: {} triangles, {} lights", printable(&report.scene), report.triangles, report.lights)?;
    writeln!(out, "  {:<22}{:>10}{:>10}{:>10}{:>10}{:>10}", "ms", "median", "p95", "p99", "min", "max")?;
    for (name, times) in [("frame", report.frame_ms), ("cpu", report.cpu_ms), ("gpu", report.gpu_ms)] {
        let Spread { median, p95, p99, min, max, .. } = times;
        writeln!(out, "  {name:<22}{median:>10.3}{p95:>10.3}{p99:>10.3}{min:>10.3}{max:>10.3}")?;
    }
    for pass in &report.passes {
        writeln!(out, "    {:<20}{:>10.3}{:>10.3}", pass.name, pass.median_ms, pass.p95_ms)?;
    }
    let Report { gpu_memory_bytes, load_ms, prepare_ms, warmup_ms, pipeline_ms, .. } = report;
    writeln!(
        out,
        "  {} MB on the device; load {load_ms:.0} ms, prepare {prepare_ms:.0} ms, warm-up {warmup_ms:.0} ms, pipelines \
         {pipeline_ms:.0} ms",
        gpu_memory_bytes / 1_000_000
    )
}

pub fn write_comparison(out: &mut impl Write, comparison: &Comparison) -> Result<()> {
    writeln!(
        out,
        "\n{}, {} lights, against the earlier run",
        printable(&comparison.report.scene),
        comparison.report.lights
    )?;
    comparison.differences.iter().try_for_each(|difference| writeln!(out, "  note: {}", printable(difference)))?;
    writeln!(out, "  {:<22}{:>10}{:>10}{:>10}{:>10}", "ms", "old", "new", "noise", "change")?;
    for change @ Change { name, old_ms, new_ms, noise_ms } in [&comparison.frame].into_iter().chain(&comparison.passes)
    {
        let verdict = match () {
            _ if *old_ms == 0.0 => format!("{:>10}", "new"),
            _ if change.is_noise() => format!("{:>+9.1}%  within noise", change.percent()),
            _ => format!("{:>+9.1}%  {}", change.percent(), if new_ms > old_ms { "slower" } else { "faster" }),
        };
        writeln!(out, "  {:<22}{old_ms:>10.3}{new_ms:>10.3}{noise_ms:>10.3}{verdict}", printable(name))?;
    }
    Ok(())
}
