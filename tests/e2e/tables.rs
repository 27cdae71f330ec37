//! Reads the tables that rulelab writes.

use std::collections::BTreeMap;

pub type Row = BTreeMap<String, String>;

pub fn rows(table: &str) -> Vec<Row> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn column(table: &str, name: &str) -> Vec<String> {
    rows(table).iter().map(|row| row[name].clone()).collect()
}

/// The fields of a column that are not empty.
pub fn numbers(table: &str, name: &str) -> Vec<f64> {
    let fields = column(table, name).into_iter().filter(|field| !field.is_empty());
    fields.map(|field| field.parse().unwrap()).collect()
}

pub fn mean_and_deviation(numbers: &[f64]) -> (f64, f64) {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    (mean, (numbers.iter().map(|number| (number - mean).powi(2)).sum::<f64>() / count).sqrt())
}
