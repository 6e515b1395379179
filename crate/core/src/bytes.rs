//! Byte handling for the hottest loops.

use std::borrow::Cow;

/// `String::from_utf8_lossy` checks a byte at a time, which shows on a million ids.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode_without_bom_handling(bytes).0
}

/// A key for a hash table, which compares with [`same`].
#[derive(Hash)]
pub struct Key<'a>(pub &'a [u8]);

impl hashbrown::Equivalent<Box<[u8]>> for Key<'_> {
    fn equivalent(&self, other: &Box<[u8]>) -> bool {
        same(self.0, other)
    }
}

/// Like `==`, but sixteen bytes at a time. On wasm, `==` calls a loop over single bytes.
#[inline(always)]
pub fn same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len()
        && match (left.last_chunk(), right.last_chunk()) {
            (Some(left_end), Some(right_end)) => {
                let mut pairs = left.as_chunks().0.iter().zip(right.as_chunks().0);
                same_block(left_end, right_end) && pairs.all(|(a, b)| same_block(a, b))
            }
            _ => same_ends::<8>(left, right)
                .or_else(|| same_ends::<3>(left, right).filter(|_| left.len() <= 6))
                .unwrap_or_else(|| left.iter().zip(right).all(|(a, b)| a == b)),
        }
}

/// Compares the first and the last `N` bytes, if there are that many.
#[inline(always)]
fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> Option<bool> {
    let word = |bytes: &[u8; N]| {
        let mut word = [0; 8];
        word[..N].copy_from_slice(bytes);
        u64::from_le_bytes(word)
    };
    let ends = |bytes: &[u8]| Some((word(bytes.first_chunk()?), word(bytes.last_chunk()?)));
    Some(ends(left)? == ends(right)?)
}

#[cfg(not(target_feature = "simd128"))]
#[inline(always)]
fn same_block(left: &[u8; 16], right: &[u8; 16]) -> bool {
    left == right
}

#[cfg(target_feature = "simd128")]
#[inline(always)]
fn same_block(left: &[u8; 16], right: &[u8; 16]) -> bool {
    use std::arch::wasm32::{u64x2, v128_any_true, v128_xor};
    let vector = |bytes: &[u8; 16]| {
        let whole = u128::from_le_bytes(*bytes);
        u64x2(whole as u64, (whole >> 64) as u64)
    };
    !v128_any_true(v128_xor(vector(left), vector(right)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn sees_a_difference_at_any_place_in_any_length() {
        for length in 0..40 {
            let left = vec![7; length];
            assert!(super::same(&left, &left));
            for place in 0..length {
                let mut right = left.clone();
                right[place] = 8;
                assert!(!super::same(&left, &right), "{place} of {length}");
            }
        }
    }
}
