//! The extensions that a function may use, as the source was compiled to.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Sse2,
    Ssse3,
    Sse41,
    Sse42,
    Avx,
    Avx2,
    Bmi,
    Bmi2,
    Lzcnt,
    Popcnt,
    Aes,
    Pclmul,
    Sha,
}

/// LLVM's name of each extension but SSE2, which every processor has.
const NAMES: [(&str, Feature); 12] = [
    ("ssse3", Feature::Ssse3),
    ("sse4.1", Feature::Sse41),
    ("sse4.2", Feature::Sse42),
    ("avx", Feature::Avx),
    ("avx2", Feature::Avx2),
    ("bmi", Feature::Bmi),
    ("bmi2", Feature::Bmi2),
    ("lzcnt", Feature::Lzcnt),
    ("popcnt", Feature::Popcnt),
    ("aes", Feature::Aes),
    ("pclmul", Feature::Pclmul),
    ("sha", Feature::Sha),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u32);

impl Features {
    pub fn of(function: &llvm::Function) -> Features {
        let enabled = NAMES
            .iter()
            .filter(|(name, _)| function.features.iter().any(|other| other == name));
        Features(enabled.fold(0, |set, &(_, feature)| set | 1 << feature as u32))
    }

    pub fn has(self, feature: Feature) -> bool {
        feature == Feature::Sse2 || self.0 >> feature as u32 & 1 == 1
    }

    pub fn union(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES
            .into_iter()
            .filter(move |&(_, feature)| self.has(feature))
            .map(|(name, _)| name)
    }

    /// The bytes in the widest register that has integer arithmetic.
    pub fn vector_size(self) -> usize {
        if self.has(Feature::Avx2) { 32 } else { 16 }
    }

    /// Whether this processor has them all.
    pub fn run_here(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let present = [
                has!("ssse3"),
                has!("sse4.1"),
                has!("sse4.2"),
                has!("avx"),
                has!("avx2"),
                has!("bmi1"),
                has!("bmi2"),
                has!("lzcnt"),
                has!("popcnt"),
                has!("aes"),
                has!("pclmulqdq"),
                has!("sha"),
            ];
            NAMES
                .iter()
                .zip(present)
                .all(|(&(_, feature), is_present)| is_present || !self.has(feature))
        }
        #[cfg(not(target_arch = "x86_64"))]
        false
    }
}
