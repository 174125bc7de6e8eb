//! Strings in router code, as far as the source gives them.

/// How many values of one string are kept.
const CHOICE_LIMIT: usize = 16;

/// No path is this long, and `a = format!("{a}{a}")` doubles it each time.
const LENGTH_LIMIT: usize = 4096;

/// A string, of which perhaps only the end is known.
#[derive(Clone, Default, PartialEq)]
pub struct Text {
    pub start: Start,
    pub end: String,
}

/// What stands before the known end of a string.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Start {
    Nothing,
    /// One value that is only known at run time.
    #[default]
    Setting,
    Unknown,
}

/// The values that a string has on different branches. With none, nothing is known of it.
#[derive(Clone, Default)]
pub struct Texts(Vec<Text>);

impl Text {
    fn then(&self, next: &Self) -> Self {
        match next.start {
            _ if self.start == Start::Nothing && self.end.is_empty() => next.clone(),
            Start::Nothing if self.end.len() < LENGTH_LIMIT => Self {
                start: self.start,
                end: self.end.clone() + &next.end,
            },
            _ => Self {
                start: Start::Unknown,
                end: next.end.clone(),
            },
        }
    }
}

impl Texts {
    pub fn whole(text: impl Into<String>) -> Self {
        Self(vec![Text {
            start: Start::Nothing,
            end: text.into(),
        }])
    }

    /// Its values, or else one unknown text.
    pub fn choices(&self) -> &[Text] {
        static UNKNOWN: [Text; 1] = [Text {
            start: Start::Setting,
            end: String::new(),
        }];
        if self.0.is_empty() { &UNKNOWN } else { &self.0 }
    }

    /// Its first value that is known in full.
    pub fn known(&self) -> Option<&str> {
        let whole = self.0.iter().find(|text| text.start == Start::Nothing)?;
        Some(&whole.end)
    }

    pub fn is_a_path(&self) -> bool {
        self.0.iter().any(|text| text.end.starts_with('/'))
    }

    pub fn then(&self, next: &Self) -> Self {
        let pairs = self
            .choices()
            .iter()
            .flat_map(|text| next.choices().iter().map(|next| text.then(next)));
        Self::default().or(Self(pairs.collect()))
    }

    pub fn or(mut self, other: Self) -> Self {
        for text in other.0 {
            if !self.0.contains(&text) && self.0.len() < CHOICE_LIMIT {
                self.0.push(text);
            }
        }
        self
    }
}
