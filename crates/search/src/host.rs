//! The processor that this program runs on.

use crate::Target;

/// Whether this processor can run code made for the target.
pub fn host_runs(target: &Target) -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;
        !target.has_adx() || (has!("adx") && has!("bmi1") && has!("bmi2"))
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let _ = target;
        false
    }
}

/// The processor's own name for itself, with its family and model.
pub fn host_name() -> String {
    #[cfg(target_arch = "x86_64")]
    {
        // SAFETY: every x86-64 processor has `cpuid`. Newer compilers know that.
        #[allow(unsafe_code, unused_unsafe)]
        let cpuid = |leaf| unsafe { std::arch::x86_64::__cpuid(leaf) };
        let leaves = (0x8000_0002..=0x8000_0004).map(cpuid);
        let words = leaves.flat_map(|leaf| [leaf.eax, leaf.ebx, leaf.ecx, leaf.edx]);
        let brand: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
        let brand = String::from_utf8_lossy(&brand);
        let version = cpuid(1).eax;
        let family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
        let model = version >> 4 & 0xf | version >> 12 & 0xf0;
        let brand = brand.trim_matches(['\0', ' ']);
        format!("{brand} (family {family}, model {model})")
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::env::consts::ARCH.to_owned()
}
