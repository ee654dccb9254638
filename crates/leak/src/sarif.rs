//! Reports in SARIF 2.1.0, which code-scanning services read.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::report::{Channel, Report};
use crate::source::Site;

const CHANNELS: [Channel; 5] = [
    Channel::Branch,
    Channel::Address,
    Channel::Target,
    Channel::Length,
    Channel::VariableTime,
];
const UNRESOLVED: &str = "unresolved";
const DECLASSIFIED: &str = "declassified";

/// A path as a URI reference, relative to the working directory if it lies there.
fn uri(path: &str) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = std::path::Path::new(path);
    let path = path.strip_prefix(here).unwrap_or(path).to_string_lossy();
    let mut uri = String::from(if path.starts_with('/') { "file://" } else { "" });
    for byte in path.bytes() {
        let _ = if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            uri.write_char(byte.into())
        } else {
            write!(uri, "%{byte:02X}")
        };
    }
    uri
}

fn location(binary: &str, site: &Site) -> Value {
    let mut physical = match site.source.iter().find(|line| line.line > 0) {
        Some(line) => {
            json!({ "artifactLocation": { "uri": uri(&line.file) }, "region": { "startLine": line.line } })
        }
        None => json!({ "artifactLocation": { "uri": uri(binary) } }),
    };
    physical["address"] =
        json!({ "relativeAddress": site.address, "name": site.label(), "kind": "instruction" });
    let logical: Vec<_> = site
        .symbol
        .iter()
        .map(|name| json!({ "name": name, "kind": "function" }))
        .collect();
    json!({ "physicalLocation": physical, "logicalLocations": logical, "message": { "text": format!("{}: {}", site.label(), site.instruction) } })
}

fn results(binary: &str, report: &Report) -> Vec<Value> {
    let located = |sites: &mut dyn Iterator<Item = &Site>| {
        sites
            .map(|site| json!({ "location": location(binary, site) }))
            .collect::<Vec<_>>()
    };
    let result = |rule: Value, level: &str, text: &str, site: &Site, calls: &[Site]| {
        json!({
            "ruleId": rule,
            "level": level,
            "message": { "text": format!("{}: {text}", report.symbol) },
            "locations": [location(binary, site)],
            "stacks": [{ "frames": located(&mut [site].into_iter().chain(calls)) }],
        })
    };
    let mut results = Vec::new();
    for finding in &report.findings {
        let text = format!("{}, from {}", finding.summary(), finding.secret);
        let mut found = result(
            json!(finding.kind),
            "error",
            &text,
            &finding.site,
            &finding.call_stack,
        );
        found["codeFlows"] =
            json!([{ "threadFlows": [{ "locations": located(&mut finding.path.iter()) }] }]);
        found["properties"] =
            json!({ "demonstrated": finding.demonstrated, "witness": finding.witness });
        results.push(found);
    }
    results.extend(report.unresolved.iter().map(|gap| {
        result(
            json!(UNRESOLVED),
            "warning",
            &gap.reason,
            &gap.site,
            &gap.call_stack,
        )
    }));
    for declared in &report.declared {
        let mut found = result(
            declared
                .kind
                .map_or(json!(DECLASSIFIED), |kind| json!(kind)),
            "note",
            "a declared leak",
            &declared.site,
            &[],
        );
        found["suppressions"] = json!([{ "kind": "external", "justification": format!("declared by {}", declared.by) }]);
        results.push(found);
    }
    results
}

/// A log with one run, of the functions of the file at this path.
pub fn sarif(binary: &str, reports: &[Report]) -> Value {
    let rule = |id: Value, text: String| json!({ "id": id, "shortDescription": { "text": text } });
    let mut rules: Vec<_> = CHANNELS
        .iter()
        .map(|channel| rule(json!(channel), format!("A secret reaches {channel}")))
        .collect();
    rules.push(rule(json!(UNRESOLVED), "Code could not be followed".into()));
    rules.push(rule(
        json!(DECLASSIFIED),
        "A value is made public on purpose".into(),
    ));
    let functions: Vec<_> = reports.iter().map(|report| json!({ "symbol": report.symbol, "verdict": report.verdict, "assumptions": report.assumptions })).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "limbsmith", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": reports.iter().flat_map(|report| results(binary, report)).collect::<Vec<_>>(),
            "properties": { "functions": functions },
        }],
    })
}
