//! The fields that have names. A name is only a way to spell a number.

/// A field with a name.
#[derive(Clone, Copy, Debug)]
pub struct NamedField {
    /// The name. A curve's name means its base field, and `-scalar` its group order.
    pub name: &'static str,
    /// Other names in use.
    pub aliases: &'static [&'static str],
    /// The modulus, as an expression.
    pub modulus: &'static str,
}

const fn field(
    name: &'static str,
    aliases: &'static [&'static str],
    modulus: &'static str,
) -> NamedField {
    NamedField {
        name,
        aliases,
        modulus,
    }
}

/// Every named field.
#[rustfmt::skip]
pub const NAMED_FIELDS: &[NamedField] = &[
    field("curve25519", &["ed25519", "x25519", "edwards25519", "p25519"], "2^255 - 19"),
    field("curve25519-scalar", &["ed25519-scalar"], "2^252 + 27742317777372353535851937790883648493"),
    field("p224", &["nist-p224", "secp224r1"], "2^224 - 2^96 + 1"),
    field("p224-scalar", &["secp224r1-scalar"], "0xffffffffffffffffffffffffffff16a2e0b8f03e13dd29455c5c2a3d"),
    field("p256", &["nist-p256", "secp256r1", "prime256v1"], "2^256 - 2^224 + 2^192 + 2^96 - 1"),
    field("p256-scalar", &["secp256r1-scalar"], "0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"),
    field("p384", &["nist-p384", "secp384r1"], "2^384 - 2^128 - 2^96 + 2^32 - 1"),
    field("p384-scalar", &["secp384r1-scalar"], "0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973"),
    field("p434", &["sikep434"], "2^216 * 3^137 - 1"),
    field("p448", &["curve448", "ed448", "x448"], "2^448 - 2^224 - 1"),
    field("p448-scalar", &["ed448-scalar"], "2^446 - 13818066809895115352007386748515426880336692474882178609894547503885"),
    field("p521", &["nist-p521", "secp521r1"], "2^521 - 1"),
    field("p521-scalar", &["secp521r1-scalar"], "0x1fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffa51868783bf2f966b7fcc0148f709a5d03bb5c9b8899c47aebb6fb71e91386409"),
    field("poly1305", &[], "2^130 - 5"),
    field("secp256k1", &["k256", "p256k1"], "2^256 - 2^32 - 977"),
    field("secp256k1-scalar", &["k256-scalar"], "0xfffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"),
    field("sm2", &[], "2^256 - 2^224 - 2^96 + 2^64 - 1"),
    field("sm2-scalar", &[], "0xfffffffeffffffffffffffffffffffff7203df6b21c6052b53bbf40939d54123"),
    field("bn254", &["alt-bn128", "bn254-fq"], "0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47"),
    field("bn254-scalar", &["bn254-fr"], "0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001"),
    field("bls12-377", &["bls12-377-fq"], "0x1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001"),
    field("bls12-377-scalar", &["bls12-377-fr"], "0x12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001"),
    field("bls12-381", &["bls12-381-fq", "bls12-381-p"], "0x1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab"),
    field("bls12-381-scalar", &["bls12-381-fr"], "0x73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"),
    field("pallas", &["vesta-scalar"], "2^254 + 45560315531419706090280762371685220353"),
    field("vesta", &["pallas-scalar"], "2^254 + 45560315531506369815346746415080538113"),
];

/// A name without its letter case and separators.
fn key(name: &str) -> String {
    name.replace([' ', '-', '_'], "").to_ascii_lowercase()
}

fn keys() -> impl Iterator<Item = (String, &'static NamedField)> {
    NAMED_FIELDS.iter().flat_map(|field| {
        let names = std::iter::once(&field.name).chain(field.aliases);
        names.map(move |name| (key(name), field))
    })
}

/// The field with this name or alias.
pub(super) fn find(name: &str) -> Option<&'static NamedField> {
    let wanted = key(name);
    keys().find_map(|(key, field)| (key == wanted).then_some(field))
}

/// The name that is a slip of the finger away, if there is one.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let wanted = key(name);
    let distances = keys().map(|(key, field)| (strsim::osa_distance(&key, &wanted), field.name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= 3 && 2 * distance < wanted.len()).then_some(name)
}
