//! `report.html`: one self-contained page on what was built, measured, proved and trusted.

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::prelude::*;

use crate::compilers::{self, Comparison};
use crate::manifest::Manifest;
use crate::tune::Measurement;

/// The page's name.
pub(crate) const FILE: &str = "report.html";

/// The page. Every text in it is escaped.
pub(crate) fn html(manifest: &Manifest, comparisons: &[Comparison]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (manifest.name) ", built by limbsmith" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                h1 { (manifest.name) }
                dl {
                    dt { "Field" } dd { (manifest.field) }
                    dt { "Prime" } dd { code { (format!("{:#x}", manifest.layout.representation.modulus)) } }
                    dt { "Representation" } dd { (manifest.layout) }
                    dt { "Searched on" } dd { (manifest.processor.as_deref().unwrap_or("nothing: this is unsearched code")) }
                    dt { "Built by" } dd { "limbsmith " (manifest.version) ", seed " (manifest.search.seed) }
                }
                (search(manifest))
                (against_compilers(comparisons))
                (trust(manifest))
                h2 { "Contracts" }
                @for (name, contract) in manifest.contracts() {
                    details { summary { code { (manifest.symbol(name)) } } pre { (contract.join("\n")) } }
                }
            }
        }
    };
    page.into_string() + "\n"
}

fn search(manifest: &Manifest) -> Markup {
    let searched = manifest.searched().collect_vec();
    html! {
        @if !searched.is_empty() {
            h2 { "Search" }
            p { "Core cycles per call, measured afresh beside the unsearched code once the search had ended." }
            div.scroll { table {
                tr {
                    th { "function" } th { "in a chain" } th { "independent" } th { "spread" } th { "gain" }
                    th { "instructions" } th { "spills" } th { "candidates" }
                }
                @for (label, _, m) in &searched {
                    tr {
                        td { (label) } td { (format!("{:.1}", m.result.latency)) } td { (format!("{:.1}", m.result.throughput)) }
                        td { (format!("{:.1}%", 100.0 * m.result.spread)) } td { (format!("{:.2}×", m.gain)) }
                        td { (m.instructions) } td { (m.spills) } td { (m.evals) }
                    }
                }
            } }
            @for (label, algorithm, measurement) in &searched {
                h3 { (label) ": " (algorithm) }
                (PreEscaped(progress(measurement).unwrap_or_default()))
                details {
                    summary { "The algorithms that raced (" (measurement.algorithms.len()) ")" }
                    table {
                        tr { th { "algorithm" } th { "cycles when last timed" } }
                        @for (name, cycles) in measurement.algorithms.iter().sorted_by(|a, b| a.1.total_cmp(&b.1)) {
                            tr { td { (name) } td { (format!("{cycles:.1}")) } }
                        }
                    }
                }
            }
        }
    }
}

/// The leader's gain over time, as SVG, if the search lasted long enough to draw.
fn progress(measurement: &Measurement) -> Option<String> {
    let is_plausible = |x: f64| (1e-3..1e12).contains(&x);
    let history = measurement.history.iter().copied();
    let points = history
        .filter(|&(x, y)| is_plausible(x) && is_plausible(y))
        .collect_vec();
    let (low, high) = points.iter().map(|point| point.1).minmax().into_option()?;
    let end = points.get(1..)?.last()?.0;
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, (720, 220)).into_drawing_area();
    let mut chart = ChartBuilder::on(&canvas);
    let chart = chart.margin(12).x_label_area_size(36).y_label_area_size(56);
    let mut chart = chart
        .build_cartesian_2d(0.0..end, 0.98 * low..1.02 * high)
        .ok()?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .y_labels(5)
        .label_style(("sans-serif", 15));
    mesh.x_desc("seconds")
        .y_desc("gain over the start")
        .draw()
        .ok()?;
    chart
        .draw_series([PathElement::new(
            points,
            RGBColor(8, 81, 156).stroke_width(2),
        )])
        .ok()?;
    drop((chart, canvas));
    Some(svg)
}

fn against_compilers(comparisons: &[Comparison]) -> Markup {
    html! {
        @if !comparisons.is_empty() {
            h2 { "Against this machine's compilers" }
            p { "The library's own portable C, compiled with " code { (compilers::FLAGS.join(" ")) } " and timed beside the assembly." }
            div.scroll { table {
                tr { th { "function" } th { "compiler" } th { "in a chain" } th { "independent" } th { "the assembly's lead" } }
                @for Comparison { function, assembly, compilers } in comparisons {
                    @for (compiler, cycles) in compilers {
                        tr {
                            td { (function) } td { (compiler) }
                            td { (format!("{:.1}", cycles.latency)) } td { (format!("{:.1}", cycles.throughput)) }
                            td { (format!("{:.2}× and {:.2}×", cycles.latency / assembly.latency, cycles.throughput / assembly.throughput)) }
                        }
                    }
                }
            } }
        }
    }
}

fn trust(manifest: &Manifest) -> Markup {
    html! {
        h2 { "Proved and trusted" }
        p { "The checker extracted from Coq accepted every function below." }
        ul {
            @if manifest.has_assembly() {
                li {
                    b { "Proved of the assembly's bytes: " }
                    "each function returns, meets its contract, touches only its own memory, keeps the calling "
                    "convention, and takes the same branches and addresses for all operand values."
                }
            }
            li { b { "Proved of the portable source: " } "the word programs that it is printed from meet the same contracts." }
            li {
                b { "Trusted: " }
                "Coq and its extraction, the translation of the checker to Rust, the decoder, the model of the "
                "instructions, the printers, your assembler, compiler and linker, and that the processor's "
                "instructions take the same time on all operands."
            }
            li { b { "Tested, not proved: " } "that the modulus is prime, by the Baillie–PSW test." }
        }
        p { code { "limbsmith verify" } " on this folder checks all of it again." }
    }
}
