//! Runs PTX text without a GPU. It knows only the instructions that the generator writes.
//!
//! It is stricter than a card. These are errors: a load or a store that is misaligned or outside an allocation, a
//! chain of carries that loses its last carry, a carry that was never set, and a double that is no whole number.
//! It uses only the standard library, so that the stand-in driver can be compiled with `rustc` alone.

use std::collections::{BTreeMap, HashMap};

/// What new memory and registers hold, so that no kernel can rely on zeros.
pub const GARBAGE: u8 = 0xa5;
const WORD: u64 = u32::MAX as u64;
/// These come first among a thread's registers.
const SPECIAL_REGISTERS: [&str; 3] = ["%ctaid.x", "%ntid.x", "%tid.x"];

/// A card's memory: each allocation, by its address.
#[derive(Default)]
pub struct Memory {
    pub allocations: BTreeMap<u64, Vec<u8>>,
    allocated_so_far: u64,
}

impl Memory {
    pub fn allocate(&mut self, bytes: usize) -> u64 {
        self.allocated_so_far += 1;
        let address = self.allocated_so_far << 36;
        self.allocations.insert(address, vec![GARBAGE; bytes]);
        address
    }

    pub fn bytes(&mut self, address: u64, length: usize) -> Result<&mut [u8], String> {
        let allocation = self.allocations.range_mut(..=address).next_back();
        let inside = allocation.and_then(|(start, bytes)| bytes.get_mut((address - start) as usize..));
        inside
            .and_then(|bytes| bytes.get_mut(..length))
            .ok_or_else(|| format!("{address:#x} is not allocated"))
    }

    fn aligned(&mut self, address: u64, length: usize) -> Result<&mut [u8], String> {
        if !address.is_multiple_of(length as u64) {
            return Err(format!("{address:#x} is misaligned"));
        }
        self.bytes(address, length)
    }
}

/// One kernel of a PTX file.
pub struct Entry {
    pub parameter_count: usize,
    instructions: Vec<Instruction>,
    /// What a thread starts with: the special registers, the parameters, and then registers and constants.
    initial_values: Vec<u64>,
}

struct Instruction {
    line: String,
    /// The predicate that must be true for the instruction to run.
    guard: Option<usize>,
    operation: Operation,
    /// Indices into a thread's values. An address is two operands, its base and its offset.
    operands: Vec<usize>,
}

type Function = fn(u64, u64, u64) -> u64;

enum Operation {
    Plain(Function),
    /// A step of a chain of carries. `value` is the result before the carry, and is not yet cut to 32 bits.
    Carry {
        value: Function,
        carry_weight: i64,
        sets_carry: bool,
    },
    MultiplyAddDoubles,
    Load {
        bytes: usize,
    },
    Store {
        bytes: usize,
    },
    AtomicAdd,
    Jump,
    Return,
}

/// Every kernel in a PTX file, by its name.
pub fn parse(text: &str) -> Result<HashMap<String, Entry>, String> {
    let entry = |text: &str| {
        let (name, text) = text.split_once('(').ok_or("a kernel has no parameters")?;
        let (parameters, body) = text.split_once(")\n{\n").ok_or("a kernel has no body")?;
        let parameters: Vec<_> = parameters.split(", ").filter_map(|text| text.rsplit(' ').next()).collect();
        Ok((name.to_owned(), Entry::parse(&parameters, body)?))
    };
    text.split(".visible .entry ").skip(1).map(entry).collect()
}

impl Entry {
    fn parse(parameters: &[&str], body: &str) -> Result<Self, String> {
        let mut lines = Vec::new();
        let mut labels = HashMap::new();
        for line in body.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(label) = line.strip_suffix(':') {
                labels.insert(label, lines.len() as u64);
            } else if !line.starts_with(['.', '/', '}']) {
                lines.push(line);
            }
        }

        let mut indices: HashMap<&str, usize> =
            SPECIAL_REGISTERS.iter().chain(parameters).copied().zip(0..).collect();
        let mut initial_values = vec![0; indices.len()];
        let mut instructions = Vec::new();
        for line in lines {
            let mut index = |operand| {
                if !indices.contains_key(operand) {
                    let value = labels.get(operand).copied().or_else(|| initial_value(operand));
                    indices.insert(operand, initial_values.len());
                    initial_values.push(value.ok_or(format!("unknown operand in {line}"))?);
                }
                Ok::<_, String>(indices[operand])
            };
            let mut tokens =
                line.split(|c| " ,;[]{}+".contains(c)).filter(|token| !token.is_empty()).peekable();
            let guard =
                tokens.next_if(|token| token.starts_with('@')).map(|token| index(&token[1..])).transpose()?;
            let operation =
                tokens.next().and_then(operation).ok_or(format!("unknown instruction: {line}"))?;
            let operands = tokens.map(index).collect::<Result<_, _>>()?;
            instructions.push(Instruction { line: line.into(), guard, operation, operands });
        }
        Ok(Self { parameter_count: parameters.len(), instructions, initial_values })
    }

    /// Runs every thread of a grid, one after another.
    pub fn launch(
        &self,
        memory: &mut Memory,
        blocks: u32,
        block_size: u32,
        parameters: &[u64],
    ) -> Result<(), String> {
        assert_eq!(parameters.len(), self.parameter_count);
        let mut thread = Thread { values: self.initial_values.clone(), carry: None };
        for block in 0..blocks {
            for number in 0..block_size {
                thread.values.copy_from_slice(&self.initial_values);
                let start = [&[block, block_size, number].map(u64::from), parameters].concat();
                thread.values[..start.len()].copy_from_slice(&start);
                thread.carry = None;
                let mut place = 0;
                while let Some(instruction) = self.instructions.get(place) {
                    let jump = thread.run(instruction, memory);
                    let jump = jump.map_err(|error| format!("{error}, in {}", instruction.line))?;
                    place = jump.unwrap_or(place + 1);
                }
            }
        }
        Ok(())
    }
}

/// A constant's value, or the garbage in a register that has not been written.
fn initial_value(operand: &str) -> Option<u64> {
    let garbage = u64::from_le_bytes([GARBAGE; 8]);
    match operand.get(..2) {
        Some("%r" | "%p") => Some(garbage & WORD),
        Some("%d") => Some(garbage),
        Some("0x" | "0d") => u64::from_str_radix(&operand[2..], 16).ok(),
        _ => operand.parse().ok(),
    }
}

fn operation(name: &str) -> Option<Operation> {
    let plain = |function: Function| Some(Operation::Plain(function));
    let carry = |value: Function, carry_weight| {
        Some(Operation::Carry { value, carry_weight, sets_carry: name.contains(".cc") })
    };
    match name {
        "mov.b32" | "mov.u32" | "mov.b64" | "ld.param.u64" | "cvta.to.global.u64" => plain(|a, _, _| a),
        "cvt.u32.u64" | "cvt.u64.u32" => plain(|a, _, _| a & WORD),
        "add.u32" => plain(|a, b, _| (a + b) & WORD),
        "sub.u32" => plain(|a, b, _| a.wrapping_sub(b) & WORD),
        "mul.lo.u32" => plain(|a, b, _| (a * b) & WORD),
        "mul.hi.u32" => plain(|a, b, _| (a * b) >> 32),
        "mul.wide.u32" => plain(|a, b, _| a * b),
        "mad.lo.u32" => plain(|a, b, c| (a * b + c) & WORD),
        "div.u32" => plain(|a, b, _| a / b),
        "rem.u32" => plain(|a, b, _| a % b),
        "shf.l.wrap.b32" => plain(|low, high, bits| (high << 32 | low) << (bits % 32) >> 32),
        "shr.u32" | "shr.u64" => plain(|a, bits, _| a >> bits),
        "shl.b64" => plain(|a, bits, _| a << bits),
        "add.u64" => plain(|a, b, _| a.wrapping_add(b)),
        "mad.wide.u32" | "mad.lo.u64" => plain(|a, b, c| a.wrapping_mul(b).wrapping_add(c)),
        "and.b64" | "and.pred" => plain(|a, b, _| a & b),
        "or.b64" => plain(|a, b, _| a | b),
        "selp.b32" => plain(|a, b, condition| if condition != 0 { a } else { b }),
        "setp.eq.u32" => plain(|a, b, _| (a == b).into()),
        "setp.ne.u32" => plain(|a, b, _| (a != b).into()),
        "setp.lt.u32" => plain(|a, b, _| (a < b).into()),
        "setp.gt.u32" => plain(|a, b, _| (a > b).into()),
        "setp.ge.u32" => plain(|a, b, _| (a >= b).into()),
        "cvt.rn.f64.u32" => plain(|a, _, _| (a as f64).to_bits()),
        "sub.rn.f64" => plain(|a, b, _| (f64::from_bits(a) - f64::from_bits(b)).to_bits()),
        "fma.rz.f64" => Some(Operation::MultiplyAddDoubles),
        "add.cc.u32" => carry(|a, b, _| a + b, 0),
        "addc.cc.u32" | "addc.u32" => carry(|a, b, _| a + b, 1),
        "sub.cc.u32" => carry(|a, b, _| a.wrapping_sub(b), 0),
        "subc.cc.u32" | "subc.u32" => carry(|a, b, _| a.wrapping_sub(b), -1),
        "mad.lo.cc.u32" => carry(|a, b, c| ((a * b) & WORD) + c, 0),
        "madc.lo.cc.u32" => carry(|a, b, c| ((a * b) & WORD) + c, 1),
        "madc.hi.cc.u32" | "madc.hi.u32" => carry(|a, b, c| ((a * b) >> 32) + c, 1),
        "ld.global.u32" | "ld.global.v4.u32" => Some(Operation::Load { bytes: 4 }),
        "ld.global.u64" => Some(Operation::Load { bytes: 8 }),
        "st.global.u32" | "st.global.v4.u32" => Some(Operation::Store { bytes: 4 }),
        "st.global.u64" => Some(Operation::Store { bytes: 8 }),
        "atom.global.add.u32" => Some(Operation::AtomicAdd),
        "bra" => Some(Operation::Jump),
        "ret" => Some(Operation::Return),
        _ => None,
    }
}

struct Thread {
    values: Vec<u64>,
    /// The carry flag, unless no instruction has set it since it was last used.
    carry: Option<bool>,
}

impl Thread {
    /// Returns the place of the next instruction, if this instruction jumps.
    fn run(&mut self, instruction: &Instruction, memory: &mut Memory) -> Result<Option<usize>, String> {
        let Self { values, carry } = self;
        if instruction.guard.is_some_and(|guard| values[guard] == 0) {
            return Ok(None);
        }
        let operands = instruction.operands.as_slice();
        let source = |place: usize| operands.get(place).map_or(0, |&index| values[index]);
        let (a, b, c) = (source(1), source(2), source(3));
        match instruction.operation {
            Operation::Plain(function) => values[operands[0]] = function(a, b, c),
            Operation::Carry { value, carry_weight, sets_carry } => {
                let carry_in = carry_weight != 0 && carry.ok_or("the carry flag was not set")?;
                let result = value(a, b, c).wrapping_add_signed(carry_weight * i64::from(carry_in));
                if result > WORD && !sets_carry {
                    return Err("a carry was lost".into());
                }
                *carry = sets_carry.then_some(result > WORD);
                values[operands[0]] = result & WORD;
            }
            Operation::MultiplyAddDoubles => {
                let exact = whole_number(a)? * whole_number(b)? + whole_number(c)?;
                values[operands[0]] = round_towards_zero(exact).to_bits();
            }
            Operation::Load { bytes } => {
                let (registers, address) = operands.split_at(operands.len() - 2);
                let loaded =
                    memory.aligned(values[address[0]] + values[address[1]], bytes * registers.len())?;
                for (&register, part) in registers.iter().zip(loaded.chunks(bytes)) {
                    values[register] = little_endian(part);
                }
            }
            Operation::Store { bytes } => {
                let registers = &operands[2..];
                let stored = memory.aligned(source(0) + a, bytes * registers.len())?;
                for (&register, part) in registers.iter().zip(stored.chunks_mut(bytes)) {
                    part.copy_from_slice(&values[register].to_le_bytes()[..bytes]);
                }
            }
            Operation::AtomicAdd => {
                let word = memory.aligned(a + b, 4)?;
                values[operands[0]] = little_endian(word);
                word.copy_from_slice(&(values[operands[0]] + c).to_le_bytes()[..4]);
            }
            Operation::Jump => return Ok(Some(source(0) as usize)),
            Operation::Return => return Ok(Some(usize::MAX)),
        }
        Ok(None)
    }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn whole_number(bits: u64) -> Result<i128, &'static str> {
    let double = f64::from_bits(bits);
    let whole = double as i128;
    if whole as f64 == double { Ok(whole) } else { Err("a double is no whole number") }
}

fn round_towards_zero(exact: i128) -> f64 {
    let magnitude = exact.unsigned_abs();
    let dropped_bits = (u128::BITS - magnitude.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    (magnitude >> dropped_bits << dropped_bits) as f64 * exact.signum() as f64
}
