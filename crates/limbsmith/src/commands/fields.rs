//! `limbsmith fields`.

use field::prime::{NAMED_FIELDS, Prime};
use serde_json::json;

use crate::outcome::{Failure, Outcome, Report, Status};

pub fn run() -> Outcome {
    let mut text = format!("{:<18} {:>4}  modulus\n", "name", "bits");
    let mut fields = Vec::new();
    for field in NAMED_FIELDS {
        let prime: Prime = field.name.parse().map_err(Failure::bad_input)?;
        let (name, bits) = (field.name, prime.bits());
        text += &format!("{name:<18} {bits:>4}  {}\n", field.modulus);
        fields.push(json!({
            "name": name,
            "aliases": field.aliases,
            "bits": bits,
            "expression": field.modulus,
            "modulus": prime.value().to_string(),
        }));
    }
    text += "\nA curve's name is its base field; NAME-scalar is the order of its group.\n";
    Ok(Report {
        status: Status::Done,
        text,
        json: json!({ "fields": fields }),
    })
}
