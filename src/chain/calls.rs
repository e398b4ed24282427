//! Read-only calls to one contract at one block. Every reply is a run of 32-byte words.

use super::Node;
use crate::{Error, world::Address};
use num_bigint::BigUint;
use serde_json::json;
use sha3::{Digest, Keccak256};

pub type Word = BigUint;

pub struct Contract<'a> {
    node: &'a Node,
    address: &'a Address,
    /// Pages of a list that is growing agree only if all are read at one block.
    block: String,
}

impl<'a> Contract<'a> {
    pub fn at_latest_block(node: &'a Node, address: &'a Address) -> Result<Self, Error> {
        let text = |method, params| -> Result<String, Error> {
            let result = node.request(method, params)?.unwrap_or_default();
            let hex = result.as_str().filter(|text| text.starts_with("0x"));
            hex.map(str::to_owned).ok_or_else(|| node.error(format!("sent a malformed reply to {method}")))
        };
        let block = text("eth_blockNumber", json!([]))?;
        if text("eth_getCode", json!([address.to_string(), block]))? == "0x" {
            let host = node.host();
            return Err(Error::Config(format!(
                "there is no contract at {address}: it has no code on {host}. Is --rpc for the game's chain?"
            )));
        }
        Ok(Self { node, address, block })
    }

    pub fn malformed(&self, signature: &str) -> Error {
        self.node.error(format!("sent a malformed reply to {signature}"))
    }

    /// The reply, or `None` if the contract has no such function.
    pub fn try_call(&self, signature: &str, arguments: &[Word]) -> Result<Option<Vec<Word>>, Error> {
        let selector = Keccak256::digest(signature).into_iter().take(4).map(|byte| format!("{byte:02x}"));
        let data: String = selector.chain(arguments.iter().map(|word| format!("{word:064x}"))).collect();
        let call = json!([{"to": self.address.to_string(), "data": format!("0x{data}")}, self.block]);
        let Some(result) = self.node.request("eth_call", call)? else { return Ok(None) };

        let digits = result.as_str().and_then(|text| text.strip_prefix("0x")).map(str::as_bytes);
        let digits =
            digits.filter(|digits| digits.len() % 64 == 0 && digits.iter().all(u8::is_ascii_hexdigit));
        let words =
            digits.and_then(|digits| digits.chunks(64).map(|word| Word::parse_bytes(word, 16)).collect());
        let words: Vec<Word> = words.ok_or_else(|| self.malformed(signature))?;
        Ok(Some(words).filter(|words| !words.is_empty()))
    }

    pub fn call(&self, signature: &str, arguments: &[Word]) -> Result<Vec<Word>, Error> {
        let reverted = || Error::Config(format!("the contract at {} reverted on {signature}", self.address));
        self.try_call(signature, arguments)?.ok_or_else(reverted)
    }

    pub fn number(&self, signature: &str) -> Result<u32, Error> {
        match self.call(signature, &[])?.as_slice() {
            [word] => word.try_into().ok(),
            _ => None,
        }
        .ok_or_else(|| self.malformed(signature))
    }

    /// The words of a list that must have `length` items of one size.
    pub fn items(&self, signature: &str, reply: Vec<Word>, length: usize) -> Result<Vec<Word>, Error> {
        let header = [Word::from(32_u8), Word::from(length)];
        let items = reply
            .strip_prefix(&header)
            .filter(|items| !items.is_empty() && items.len().is_multiple_of(length));
        items.map(<[_]>::to_vec).ok_or_else(|| self.malformed(signature))
    }

    /// A whole list of ids, from the function that counts it and the one that gives a range.
    pub fn paged(&self, count: &str, range: &str, page: usize) -> Result<Vec<Word>, Error> {
        let (count, mut ids) = (self.number(count)? as usize, Vec::new());
        for start in (0..count).step_by(page) {
            let end = count.min(start + page);
            ids.extend(self.items(range, self.call(range, &[start.into(), end.into()])?, end - start)?);
            if ids.len() != end {
                return Err(self.malformed(range));
            }
        }
        Ok(ids)
    }
}

/// `ids` as a function's only argument.
pub fn list_argument(ids: &[Word]) -> Vec<Word> {
    [&[32_u8.into(), ids.len().into()], ids].concat()
}
