// Hashes tiles, and reports the candidates: the cells that may hold a planet.
//
// Two files are appended to this file. A file from field/ defines the types Number and Product, and their
// arithmetic. A file from hash/ defines:
//
//     Column                                                what a tile's cells with one x share
//     fn hash_column(x: Number, least_y: Number) -> Column
//     fn hash_cell(column: u32, distance: u32) -> Product   the id of the cell at least_y + distance
//
// hash_cell() reads each part of columns[column] when it needs it. A copy of the whole would take more registers.
// Numbers are in Montgomery form, and x and least_y are below 2p. src/kernel/gpu/layout.rs fills the buffers.

struct Job {
    // The cells to hash. They are numbered tile by tile, and within a tile by x and then by y.
    first_cell: u32,
    end_cell: u32,
    columns: u32,
    tiles: u32,
    // How many of `numbers` are the hash's constants.
    constants: u32,
    // This cell is reported whatever its hash, to show that the batch ran.
    probe: u32,
    // The greatest fraction() that an id below the rarity bound can have.
    bound: u32,
    // How many candidates the output holds.
    capacity: u32,
}

struct Tile {
    first_cell: u32,
    height: u32,
    // An index into `columns`.
    first_column: u32,
    // The index in `numbers` of the tile's least x. The tile's least y comes next.
    corner: u32,
}

struct Candidate {
    cell: u32,
    hash: Product,
}

struct Output {
    cells: atomic<u32>,
    // The number of candidates. If it exceeds the capacity, the host tries again with fewer cells.
    count: atomic<u32>,
    // The probe's fraction(). The host checks it, because a wrong fraction() would silently lose planets.
    probe_fraction: u32,
    candidates: array<Candidate>,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> tiles: array<Tile>;
// The hash's constants, the numbers from 0 up to the longest side of a tile, and each tile's x and y.
@group(0) @binding(2) var<storage, read> numbers: array<Number>;
@group(0) @binding(3) var<storage, read_write> columns: array<Column>;
@group(0) @binding(4) var<storage, read_write> output: Output;

// The host replaces this value with the workgroup size that it has chosen.
const WORKGROUP_SIZE = 64u;

// The tile that holds the column with this number or, unless `is_column`, the cell with this number.
fn tile_of(index: u32, is_column: bool) -> Tile {
    var low = 0u;
    var high = job.tiles;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if select(tiles[middle].first_cell, tiles[middle].first_column, is_column) <= index {
            low = middle;
        } else {
            high = middle;
        }
    }
    return tiles[low];
}

// A number plus a distance within a tile.
fn moved(start: Number, distance: u32) -> Number {
    return add(start, numbers[job.constants + distance]);
}

// The first pass: the work that depends on x alone.
@compute @workgroup_size(WORKGROUP_SIZE)
fn hash_columns(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) grid: vec3<u32>) {
    let column = id.y * grid.x * WORKGROUP_SIZE + id.x;
    if column < job.columns {
        let tile = tile_of(column, true);
        let x = moved(numbers[tile.corner], column - tile.first_column);
        columns[column] = hash_column(x, numbers[tile.corner + 1u]);
    }
}

// The second pass: the rest of each cell's hash.
@compute @workgroup_size(WORKGROUP_SIZE)
fn hash_cells(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) grid: vec3<u32>) {
    let cell = job.first_cell + id.y * grid.x * WORKGROUP_SIZE + id.x;
    if cell >= job.end_cell {
        return;
    }
    let tile = tile_of(cell, false);
    let offset = cell - tile.first_cell;
    let hash = hash_cell(tile.first_column + offset / tile.height, offset % tile.height);

    // The host reduces each candidate's hash, and compares all 256 bits.
    let estimate = fraction(hash);
    if cell == job.probe {
        output.probe_fraction = estimate;
    }
    if estimate <= job.bound || cell == job.probe {
        let slot = atomicAdd(&output.count, 1u);
        if slot < job.capacity {
            output.candidates[slot] = Candidate(cell, hash);
        }
    }
    atomicAdd(&output.cells, 1u);
}
