//! Checks that an ONNX file is a sound protocol buffer, before the runtime parses it.
//!
//! RTen allocates any length that a field claims, recurses without limit, and loops on an overlong varint.

/// The deepest nesting of messages, as in Google's parsers.
const DEPTH: usize = 100;

/// What the bytes of a field hold: a message of `onnx.proto`, or packed varints.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Model,
    Graph,
    Node,
    Attribute,
    Tensor,
    Value,
    Type,
    TensorType,
    Sequence,
    Shape,
    /// A message with none within it.
    Flat,
    Varints,
}

impl Content {
    /// Returns what a field holds, unless it is text or raw bytes.
    fn of_field(self, number: u64) -> Option<Self> {
        use Content::*;
        Some(match (self, number) {
            (Model, 7) | (Attribute, 6) => Graph,
            (Graph, 1) => Node,
            (Node, 5) => Attribute,
            (Graph | Attribute, 5) => Tensor,
            (Graph, 11..=13) => Value,
            (Value, 2) | (Sequence, 1) => Type,
            (Type, 1) => TensorType,
            (Type, 4) => Sequence,
            (TensorType, 2) => Shape,
            (Model, 8 | 14) | (Tensor, 13) | (Shape, 1) => Flat,
            (Tensor, 1 | 5 | 7) | (Attribute, 8) => Varints,
            _ => return None,
        })
    }
}

/// Returns whether every field lies within its message, and every varint is whole.
pub(super) fn is_sound(file: &[u8]) -> bool {
    walk(file, Content::Model, DEPTH).is_some()
}

fn walk(mut bytes: &[u8], content: Content, depth: usize) -> Option<()> {
    while !bytes.is_empty() {
        let tag = varint(&mut bytes)?;
        let length = match tag & 7 {
            _ if content == Content::Varints => continue,
            0 => varint(&mut bytes).map(|_| 0)?,
            1 => 8,
            2 => varint(&mut bytes)?.try_into().ok()?,
            5 => 4,
            _ => return None,
        };
        let field = bytes.split_off(..length)?;
        if let Some(inner) = content.of_field(tag >> 3).filter(|_| tag & 7 == 2) {
            walk(field, inner, depth.checked_sub(1)?)?;
        }
    }
    Some(())
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| byte & 0x80 == 0)?;
    Some(bytes.split_off(..=last)?.iter().rfold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}
