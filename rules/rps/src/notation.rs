//! MCell's notation for cyclic rules: `R1/T3/C3/NM` is range, threshold, colors, neighborhood.

use rulelab_sdk::{Neighborhood, Values};

pub fn parse(text: &str) -> Option<Result<Values, String>> {
    let text = text.to_ascii_uppercase().replace(' ', "");
    let fields: Vec<&str> = text.split('/').collect();
    let number = |field: &str, letter| field.strip_prefix(letter)?.parse::<i64>().ok();
    let range = number(fields.first()?, 'R')?;
    let threshold = fields.get(1).filter(|field| field.starts_with('T'))?;
    let values = || {
        let neighborhood = match fields.get(3..)? {
            ["NM"] => "moore",
            ["NN"] => "von-neumann",
            _ => return None,
        };
        let values = Values::new().with("range", range).with("neighborhood", neighborhood);
        Some(
            values
                .with("threshold", number(threshold, 'T')?)
                .with("colors", number(fields[2], 'C')?),
        )
    };
    Some(values().ok_or_else(|| {
        "write range, threshold, colors and neighborhood (NM or NN), as in R1/T3/C3/NM".into()
    }))
}

pub fn format(range: u16, threshold: u8, colors: u8, neighborhood: Neighborhood) -> String {
    let shape = if neighborhood == Neighborhood::Moore { 'M' } else { 'N' };
    format!("R{range}/T{threshold}/C{colors}/N{shape}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RockPaperScissors;
    use rulelab_sdk::Rule;
    use rulelab_sdk::testing::create;

    #[test]
    fn tells_its_own_strings_from_wrong_ones_and_others() {
        let rule: RockPaperScissors = create(parse("r2/t5/c8/nn").unwrap().unwrap()).unwrap();
        assert_eq!(rule.notation().unwrap(), "R2/T5/C8/NN");
        for wrong in ["R1/T3", "R1/T3/C3", "R1/T3/C3/NX", "R1/Tx/C3/NM", "R1/T3/C3/NM/GH"] {
            assert!(parse(wrong).unwrap().is_err(), "{wrong}");
        }
        for other in ["", "B3/S23", "R5,C0,M1,S34..58,B34..45,NM", "Rock/Test"] {
            assert!(parse(other).is_none(), "{other}");
        }
    }
}
