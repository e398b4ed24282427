// Hashes tiles and nominates the cells that may hold a planet.
//
// The field arithmetic comes from wide.wgsl or narrow.wgsl, which is appended to this file.
// src/kernel/limbs.rs explains the form of the rounds, and src/kernel/gpu/layout.rs fills the buffers.

struct Job {
    first_cell: u32,
    end_cell: u32,
    columns: u32,
    tiles: u32,
    rounds: u32,
    // This cell is nominated whatever its hash, to show that the batch ran.
    probe: u32,
    // The top 32 bits of the rarity bound.
    bound: u32,
    capacity: u32,
}

struct Tile {
    first_cell: u32,
    height: u32,
    // An index into `prefixes`.
    first_column: u32,
    // An index into `numbers`.
    first_row: u32,
}

struct State {
    previous: Number,
    current: Number,
}

struct Nominee {
    cell: u32,
    hash: Number,
}

struct Output {
    cells: atomic<u32>,
    // May pass the capacity, which tells the host to try again with fewer cells.
    count: atomic<u32>,
    nominees: array<Nominee>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> tiles: array<Tile>;
// `rounds` column steps, `rounds - 1` cell steps, each column's start, and each row's y.
@group(0) @binding(2) var<storage, read> numbers: array<Number>;
@group(0) @binding(3) var<storage, read_write> prefixes: array<State>;
@group(0) @binding(4) var<storage, read_write> output: Output;

// The host writes its own choice here.
const WORKGROUP_SIZE = 64u;

fn run_rounds(start: State, first_step: u32, end_step: u32) -> State {
    var previous = start.previous;
    var current = start.current;
    for (var i = first_step; i < end_step; i++) {
        let t = narrowed(current);
        current = multiply_add(square(square(t)), t, previous, numbers[i]);
        previous = t;
    }
    return State(previous, current);
}

fn tile_of(cell: u32) -> Tile {
    var low = 0u;
    var high = job.tiles;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if tiles[middle].first_cell <= cell {
            low = middle;
        } else {
            high = middle;
        }
    }
    return tiles[low];
}

// The sponge's first permutation, which depends on x alone.
@compute @workgroup_size(WORKGROUP_SIZE)
fn hash_columns(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) grid: vec3<u32>) {
    let column = id.y * grid.x * WORKGROUP_SIZE + id.x;
    if column < job.columns {
        let start = State(Number(), numbers[2u * job.rounds - 1u + column]);
        let end = run_rounds(start, 0u, job.rounds);
        prefixes[column] = State(end.current, end.previous);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn hash_cells(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) grid: vec3<u32>) {
    let cell = job.first_cell + id.y * grid.x * WORKGROUP_SIZE + id.x;
    if cell >= job.end_cell {
        return;
    }
    let tile = tile_of(cell);
    let offset = cell - tile.first_cell;
    let prefix = prefixes[tile.first_column + offset / tile.height];
    let start = State(prefix.previous, add(prefix.current, numbers[tile.first_row + offset % tile.height]));
    let hash = unscale(run_rounds(start, job.rounds, 2u * job.rounds - 1u).current);

    // The hash is at most p, which stands for zero. The host compares all 256 bits.
    let top = top_bits(hash);
    if top <= job.bound || top == TOP_BITS_OF_P || cell == job.probe {
        let slot = atomicAdd(&output.count, 1u);
        if slot < job.capacity {
            output.nominees[slot] = Nominee(cell, hash);
        }
    }
    atomicAdd(&output.cells, 1u);
}
