//! Random functions in assembly, which never fault and always end.
//!
//! `rdi` points to 64 secret bytes and `rsi` to 64 public ones. The 128 bytes below `rsp` are
//! scratch, `r12` counts loops and `r13` is an index. Everything else is mixed at random.

use rand::Rng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

/// The registers that hold data, by width, and the number of each.
pub const REGISTERS: [([&str; 4], usize); 6] = [
    (["al", "ax", "eax", "rax"], 0),
    (["cl", "cx", "ecx", "rcx"], 1),
    (["dl", "dx", "edx", "rdx"], 2),
    (["bl", "bx", "ebx", "rbx"], 3),
    (["r8b", "r8w", "r8d", "r8"], 8),
    (["r9b", "r9w", "r9d", "r9"], 9),
];
const SIZES: [&str; 4] = ["byte", "word", "dword", "qword"];
const CONDITIONS: &str = "o no b ae e ne be a s ns p np l ge le g";

/// Each line is one instruction or a few. `R` is a register, `M` memory, `O` either, `I` an
/// immediate and `S` any of them, all of one width. `B`, `W`, `D` and `Q` are registers of a fixed
/// width, `H` a high byte and `L` a low one that can go with it. `X` and `Y` are vectors, `V` and `Z`
/// vectors in memory, `A` an address, `N` a byte and `C` a condition. `{a b}` is one of the words.
const ANY_WIDTH: &[&str] = &[
    "{mov add sub and or xor adc sbb cmp} R, S",
    "{mov add sub and or xor adc sbb cmp} R, S",
    "{mov add sub and or xor adc sbb cmp test xchg xadd cmpxchg} O, R",
    "{mov add sub and or xor cmp test} O, I",
    "{add sub cmp and} R, I; setC B",
    "{add sub cmp test} R, R; setC B",
    "{neg not inc dec mul imul} O",
    "{shl shr sar rol ror rcl rcr} O, {cl 0 1 3 7 9 31 33}",
    "mov M, R; mov R, M",
];
const WIDE: &[&str] = &[
    "cmovC R, O",
    "cmp R, S; cmovC R, R",
    "imul R, O",
    "imul R, O, I",
    "{bsf bsr popcnt} R, O",
    "{bt bts btr btc} R, R",
    "{bt bts btr} O, N",
    "{shld shrd} R, R, {1 5 15}",
    "{movzx movsx} R, B",
    "lea R, [Q + Q * {1 2 4 8} + N]",
];
const FIXED: &[&str] = &[
    "setC B",
    "{cbw cwde cdqe cwd cdq cqo stc clc cmc lahf sahf}",
    "{mov add xor and cmp xchg} {H L}, {H L}",
    "{movzx movsx} {D Q}, {W B}",
    "movsxd Q, D",
    "bswap {D Q}",
    "{xor sub sbb} {eax,eax rcx,rcx dl,dl bx,bx}",
    "and {D Q}, {1 7 63 255 -8 -16 -64}",
    "push Q; pop Q",
    "call swap",
    "mov r13, Q; and r13d, {7 15 56}; mov [rsp + r13 - 128], {B D Q}",
    "mov r13, Q; and r13d, {7 15 56}; mov {B D Q}, [{rdi rsi rsp-128} + r13]",
    "mov r13, Q; and r13d, 127; inc r13; xor edx, edx; div {r13 r13d}",
    "mov r14, rdi; lea rdi, [rsp - {128 100}]; and ecx, 7; rep {stosb stosd stosq}; mov rdi, r14",
    "mov r14, rdi; mov r15, rsi; mov rsi, {rdi rsi}; lea rdi, [rsp - 120]; \
     {and mov} ecx, {3 7}; rep {movsb movsq}; mov rdi, r14; mov rsi, r15",
    "{movdqu movups} X, V",
    "movdqu [A], X",
    "movq {X,Q Q,X X,X X,[A] [A],X}",
    "movd {X,D D,X}",
    "{movlps movhps movsd movss} {X,[A] [A],X}",
    "{movdqa movsd movss movlhps movhlps movddup pxor pand por pandn paddd paddq psubq psubb} X, X",
    "{pcmpeqd pcmpgtb punpcklqdq punpckhqdq punpckldq punpckhbw pshufb pmuludq packuswb ptest} X, X",
    "{pshufd shufps shufpd palignr pblendw pshuflw} X, X, N",
    "{psrldq pslldq psllq psrld} X, {3 8 12}",
    "{pextrb pextrw pextrd} D, X, N",
    "{pinsrb pinsrw pinsrd} X, D, N",
    "pextrq Q, X, {0 1}",
    "pinsrq X, Q, {0 1}",
    "pmovmskb D, X",
];
/// These need AVX2, BMI2, ADX and AES.
const MODERN: &[&str] = &[
    "{shlx shrx sarx andn bzhi bextr mulx} {D,D,D Q,Q,Q}",
    "{adcx adox lzcnt tzcnt blsr} {D,D Q,Q}",
    "rorx Q, Q, {1 32}",
    "vmovdqu {Y,Z [A],Y X,X Y,Y}",
    "{vpxor vpaddq vpsubq vpand vpaddd vpunpcklqdq vpunpckhqdq vpshufb vpcmpeqb} {X,X,X Y,Y,Y}",
    "{vperm2i128 vshufps vshufpd vpblendd vpalignr} Y, Y, Y, N",
    "{vpermq vpshufd} Y, Y, N",
    "vextracti128 X, Y, {0 1}; vpextrq Q, X, {0 1}",
    "vinserti128 Y, Y, X, {0 1}",
    "{vpbroadcastb vpbroadcastd vpbroadcastq} {X Y}, X",
    "{vmovsd vmovss vmovlhps vmovhlps} X, X, X",
    "{aesenc aesimc} X, X",
    "vzeroupper",
];

/// This needs the SHA extensions.
const HASHING: &[&str] = &["{sha256rnds2 sha256msg1 sha256msg2 sha1nexte} X, X"];

/// What the functions call.
pub const PRELUDE: &str = ".intel_syntax noprefix\n.text\nswap: xchg rax, rdx\nret\n";

pub struct Generator {
    pub random: Xoshiro256PlusPlus,
    /// The chance that an operand is read from the secret block.
    pub secrecy: f64,
}

impl Generator {
    fn word(&mut self, words: &str) -> String {
        let words: Vec<_> = words.split(' ').collect();
        words.choose(&mut self.random).unwrap().to_string()
    }

    /// A word that is often next to a power of two.
    pub fn number(&mut self) -> u64 {
        let power = 1u128
            << [0, 0, 3, 7, 8, 15, 16, 31, 32, 63, 64]
                .choose(&mut self.random)
                .unwrap();
        match self.random.random_range(0..4) {
            0 => self.random.random(),
            _ => (power as u64).wrapping_add_signed(self.random.random_range(-2..=2)),
        }
    }

    fn source(&mut self) -> &'static str {
        if self.random.random_bool(self.secrecy) {
            "rdi"
        } else {
            "rsi"
        }
    }

    fn operand(&mut self, letter: char, width: usize) -> String {
        let register = REGISTERS.choose(&mut self.random).unwrap().0;
        let offset = self.random.random_range(0..=8) * [1, 4].choose(&mut self.random).unwrap();
        match letter {
            'R' => register[width].into(),
            'B' | 'W' | 'D' | 'Q' => register["BWDQ".find(letter).unwrap()].into(),
            'H' => self.word("ah bh ch dh"),
            'L' => self.word("al bl cl dl"),
            'A' => format!("rsp - 128 + {offset}"),
            'M' => format!("{} ptr [rsp - 128 + {offset}]", SIZES[width]),
            'V' | 'Z' => format!("[{} + {offset}]", self.source()),
            'O' => self.expand("{R R M}", width),
            'S' => self.expand("{R R M I}", width),
            'I' => {
                (self.number() as i32 >> if width < 2 { 24 } else { 0 } | offset & 3).to_string()
            }
            'N' => self.random.random::<u8>().to_string(),
            'C' => self.word(CONDITIONS),
            'X' => self.word("xmm0 xmm1 xmm2"),
            'Y' => self.word("ymm0 ymm1 ymm2"),
            _ => letter.into(),
        }
    }

    /// Fills in a pattern.
    pub fn expand(&mut self, pattern: &str, width: usize) -> String {
        if let Some((before, rest)) = pattern.split_once('{') {
            let (words, after) = rest.split_once('}').unwrap();
            let word = self.word(words);
            return self.expand(&format!("{before}{word}{after}"), width);
        }
        pattern
            .chars()
            .map(|letter| self.operand(letter, width))
            .collect::<String>()
    }

    fn instruction(&mut self) -> String {
        use std::arch::is_x86_feature_detected as has;
        let modern = has!("avx2") && has!("bmi2") && has!("adx") && has!("aes");
        let (patterns, narrowest) = match self.random.random_range(0..11) {
            0..4 => (ANY_WIDTH, 0),
            4 => (WIDE, 1),
            5 | 6 if modern => (MODERN, 0),
            7 if has!("sha") && self.random.random_bool(0.3) => (HASHING, 0),
            _ => (FIXED, 0),
        };
        let width = self.random.random_range(narrowest..4);
        let pattern = patterns.choose(&mut self.random).unwrap();
        self.expand(pattern, width) + "\n"
    }

    fn instructions(&mut self, most: usize) -> String {
        (0..self.random.random_range(1..=most))
            .map(|_| self.instruction())
            .collect()
    }

    /// Gives every register, flag and scratch byte a value.
    fn prologue(&mut self) -> String {
        let mut text = String::new();
        for start in (0..128).step_by(8) {
            text += &match self.random.random_bool(0.5) {
                true => format!("mov rax, [{} + {}]\n", self.source(), start % 64),
                false => format!("movabs rax, {}\n", self.number()),
            };
            text += &format!("mov [rsp - 128 + {start}], rax\n");
        }
        for vector in 0..3 {
            let start = 128 - 32 * vector;
            text += &match std::arch::is_x86_feature_detected!("avx2") {
                true => format!("vmovdqu ymm{vector}, [rsp - {start}]\n"),
                false => format!("movdqu xmm{vector}, [rsp - {start}]\n"),
            };
        }
        for (index, ([.., whole], _)) in REGISTERS.into_iter().enumerate() {
            text += &match self.random.random_range(0..4) {
                0 => format!("mov {whole}, [{} + {}]\n", self.source(), 8 * index),
                1 => format!("movzx {whole}, byte ptr [{} + {index}]\n", self.source()),
                _ => format!("movabs {whole}, {}\n", self.number()),
            };
        }
        text + "cmp rax, rcx\n"
    }

    /// Straight code, with branches and loops between.
    pub fn body(&mut self) -> String {
        let mut text = self.prologue();
        for _ in 0..self.random.random_range(1..=3) {
            let (inner, width) = (self.instructions(4), self.random.random_range(0..4));
            text += &match self.random.random_range(0..8) {
                0 => format!("{}\n{inner}1:\n", self.expand("jC 1f", width)),
                1 => format!("{}\n{inner}1:\n", self.expand("cmp R, S; jC 1f", width)),
                2 => {
                    let count = self.word("[rsi] 2");
                    format!("mov r12, {count}\nand r12, 3\n1:\n{inner}sub r12, 1\njae 1b\n")
                }
                _ => inner,
            };
        }
        text
    }
}
