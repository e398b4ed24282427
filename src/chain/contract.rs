//! Read-only calls to one contract at one block.

use super::node::Node;
use crate::{
    game::world::Address,
    report::{Error, NodeError},
};
use alloy_sol_types::{SolCall, abi::AbiDecoderConfig};
use serde_json::json;

/// The most memory that one decoded reply may take. A small reply can decode to a large value, because many
/// of its offsets may point at the same data.
const MAX_DECODED_BYTES: usize = 16 << 20;
const CODE_ATTEMPTS: usize = 2;

pub struct Contract<'a> {
    pub node: &'a Node,
    pub address: &'a Address,
    /// Every call reads this block. Otherwise a list could grow between two of its pages.
    pub block: u64,
}

impl Contract<'_> {
    fn block_tag(&self) -> String {
        format!("{:#x}", self.block)
    }

    /// Fails unless there is a contract at the address.
    pub fn check_exists(&self) -> Result<(), Error> {
        let params = json!([self.address.to_string(), self.block_tag()]);
        // A node that is behind the chain may wrongly say that there is no code, so the question is asked
        // again.
        for attempt in 0..CODE_ATTEMPTS {
            if attempt > 0 {
                self.node.pause_briefly()?;
            }
            if !self.node.request_hex("eth_getCode", params.clone())?.is_empty() {
                return Ok(());
            }
        }
        let host = self.node.host().to_owned();
        Err(NodeError::NoContract { host, address: self.address.to_string() }.into())
    }

    /// The encoded reply, or `None` if the call reverted. A revert is the only sign that the contract lacks a
    /// function.
    pub fn try_call_raw<C: SolCall>(&self, call: &C) -> Result<Option<Vec<u8>>, Error> {
        let data = format!("0x{}", hex::encode(call.abi_encode()));
        let params = json!([{"to": self.address.to_string(), "data": data}, self.block_tag()]);
        let Some(digits) = self.node.call(C::SIGNATURE, params)? else { return Ok(None) };
        let reply = hex::decode(digits).map_err(|error| self.node.malformed(C::SIGNATURE, error))?;
        Ok(Some(reply))
    }

    pub fn decode<C: SolCall>(&self, reply: &[u8]) -> Result<C::Return, Error> {
        let config = AbiDecoderConfig::new()
            .validate(true)
            .validate_allow_trailing_bytes(true)
            .memory_limit(MAX_DECODED_BYTES);
        C::abi_decode_returns_with_config(reply, config)
            .map_err(|error| self.node.malformed(C::SIGNATURE, error))
    }

    pub fn call<C: SolCall>(&self, call: &C) -> Result<C::Return, Error> {
        let reverted = || NodeError::Reverted { address: self.address.to_string(), call: C::SIGNATURE };
        self.decode::<C>(&self.try_call_raw(call)?.ok_or_else(reverted)?)
    }

    /// Calls a function that must return a list of `length` items.
    pub fn call_for_list<C, T>(&self, call: &C, length: usize) -> Result<Vec<T>, Error>
    where
        C: SolCall<Return = Vec<T>>,
    {
        let items = self.call(call)?;
        if items.len() != length {
            let problem = format!("it has {} items, and should have {length}", items.len());
            return Err(self.node.malformed(C::SIGNATURE, problem));
        }
        Ok(items)
    }

    /// The error for a contract of an unknown fork. `sign` says what showed that.
    pub fn fork_error(&self, sign: impl Into<String>) -> Error {
        NodeError::Fork { address: self.address.to_string(), sign: sign.into() }.into()
    }
}
