//! Naming conventions, under Fiat's names for them.

use itertools::Itertools;

/// How the words of a name are capitalized and joined.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    #[value(name = "flatcase", alias = "lowercase")]
    Flat,
    #[value(name = "UPPERFLATCASE", alias = "UPPERCASE")]
    UpperFlat,
    #[value(name = "camelCase", aliases = ["lowerCamelCase", "dromedaryCase"])]
    Camel,
    #[value(name = "UpperCamelCase", aliases = ["PascalCase", "StudlyCase"])]
    UpperCamel,
    #[value(name = "snake_case", alias = "pothole_case")]
    Snake,
    #[value(name = "SCREAMING_SNAKE_CASE", aliases = ["MACRO_CASE", "CONSTANT_CASE", "UPPER_SNAKE_CASE"])]
    UpperSnake,
    #[value(name = "camel_Snake_Case")]
    CamelSnake,
    #[value(name = "Pascal_Snake_Case")]
    PascalSnake,
}

/// An ASCII name with underscores between its words, in a convention if one is given.
pub fn apply(case: Option<Case>, name: &str) -> String {
    let Some(case) = case else {
        return name.to_owned();
    };
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    let word = |(index, word): (usize, &str)| match case {
        Case::Flat | Case::Snake => word.to_lowercase(),
        Case::UpperFlat | Case::UpperSnake => word.to_uppercase(),
        Case::Camel | Case::CamelSnake if index == 0 => word.to_lowercase(),
        _ => capital(word),
    };
    let is_flat = matches!(
        case,
        Case::Flat | Case::UpperFlat | Case::Camel | Case::UpperCamel
    );
    let words = name.split('_').filter(|word| !word.is_empty());
    words
        .enumerate()
        .map(word)
        .join(if is_flat { "" } else { "_" })
}
