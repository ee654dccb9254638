//! An interpreter for the printed JSON, which must agree with the word programs.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;
use ir::Sampler;
use limbsmith_emit::json;
use rand::SeedableRng;
use serde_json::Value;

use crate::fixtures::{MONTGOMERY, SOLINAS, library};

type Variables = BTreeMap<String, IBig>;

fn evaluate(node: &Value, variables: &mut Variables) -> IBig {
    if let Some(text) = node.as_str() {
        let number = || IBig::from_str_with_radix_prefix(text).unwrap().0;
        return variables.get(text).cloned().unwrap_or_else(number);
    }
    let arguments = node["arguments"].as_array().unwrap().iter();
    let x: Vec<IBig> = arguments.map(|a| evaluate(a, variables)).collect();
    let count = || usize::try_from(&x[1]).unwrap();
    let operation = node["operation"].as_str().unwrap();
    let exact = match operation {
        "static_cast" => x[0].clone(),
        "addcarryx" => &x[1] + &x[2] + &x[0],
        "subborrowx" => &x[1] - &x[2] - &x[0],
        "mulx" | "*" => &x[0] * &x[1],
        "cmovznz" => x[if x[0].is_zero() { 1 } else { 2 }].clone(),
        "&" => &x[0] & &x[1],
        "|" => &x[0] | &x[1],
        "^" => &x[0] ^ &x[1],
        "<<" => &x[0] << count(),
        ">>" => &x[0] >> count(),
        other => panic!("unknown operation {other}"),
    };
    let wrap = |x: IBig, bits: usize| IBig::from(x.rem_euclid(IBig::ONE << bits));
    let results = match node["datatype"].as_str().unwrap().split_at(1) {
        ("u", bits) => vec![wrap(exact, bits.parse().unwrap())],
        ("i", bits) => {
            let bits: usize = bits.parse().unwrap();
            let half = IBig::ONE << (bits - 1);
            vec![wrap(exact + &half, bits) - half]
        }
        _ => {
            let bits = node["parameters"]["size"].as_u64().unwrap() as usize;
            let high = &exact >> bits;
            vec![
                wrap(exact, bits),
                if operation == "subborrowx" {
                    -high
                } else {
                    high
                },
            ]
        }
    };
    let names = node["name"].as_array().unwrap().iter();
    variables.extend(
        names
            .map(|name| name.as_str().unwrap().to_owned())
            .zip(results.clone()),
    );
    results[0].clone()
}

fn cells(parameters: &Value) -> Vec<String> {
    let of = |parameter: &Value| {
        let name = parameter["name"].as_str().unwrap();
        match parameter["ubound"].as_array() {
            Some(bounds) => (0..bounds.len()).map(|i| format!("{name}[{i}]")).collect(),
            None => vec![name.to_owned()],
        }
    };
    parameters.as_array().unwrap().iter().flat_map(of).collect()
}

#[test]
fn each_function_computes_its_program() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for library in [library(MONTGOMERY, 64, &[]), library(SOLINAS, 32, &[])] {
        let entries: Vec<Value> = serde_json::from_str(&json::files(&library)[0].text).unwrap();
        for (function, entry) in library.functions.iter().zip(&entries) {
            assert_eq!(entry["operation"], format!("f_{}", function.name));
            let sampler = Sampler::new(&function.contract);
            for _ in 0..8 {
                let inputs = sampler.sample(&mut rng).unwrap();
                let values = inputs.iter().map(|&x| IBig::from(x));
                let mut variables = cells(&entry["arguments"]).into_iter().zip(values).collect();
                for node in entry["body"].as_array().unwrap() {
                    evaluate(node, &mut variables);
                }
                let outputs = cells(&entry["returns"]).into_iter();
                let outputs = outputs.map(|name| u64::try_from(&variables[&name]).unwrap());
                assert_eq!(outputs.collect::<Vec<_>>(), function.program.run(&inputs));
            }
        }
    }
}
