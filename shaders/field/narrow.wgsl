// Generated from tools/shaders/arithmetic.rs by `cargo run --example generate-shaders`.
//
// Arithmetic modulo BN254's scalar prime p on 19 limbs of 14 bits, summed in u32, with R = 2^266.
// Every number is below 512p. The generator follows the greatest value of every sum,
// and splits one that could overflow.

alias Number = array<u32, 19>;
// A product of two numbers that has not been reduced, and so has a second factor of R.
alias Product = array<u32, 38>;

// BASE, the weight of a number's second limb, less one.
const MASK = 0x3fffu;

// 0.
fn zero() -> Number {
    return array<u32, 19>(0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u);
}

// a, unchanged. The masks show a compiler that the limbs are small, so that it can use
// a 24-bit multiplier where that is the fast one.
fn narrowed(a: Number) -> Number {
    return array<u32, 19>((a[0] & MASK), (a[1] & MASK), (a[2] & MASK), (a[3] & MASK), (a[4] & MASK),
        (a[5] & MASK), (a[6] & MASK), (a[7] & MASK), (a[8] & MASK), (a[9] & MASK), (a[10] & MASK),
        (a[11] & MASK), (a[12] & MASK), (a[13] & MASK), (a[14] & MASK), (a[15] & MASK), (a[16] & MASK),
        (a[17] & MASK), (a[18] & MASK));
}

// a + b.
fn add(a: Number, b: Number) -> Number {
    let t0 = a[0] + b[0];
    let t1 = (t0 >> 14u) + a[1] + b[1];
    let t2 = (t1 >> 14u) + a[2] + b[2];
    let t3 = (t2 >> 14u) + a[3] + b[3];
    let t4 = (t3 >> 14u) + a[4] + b[4];
    let t5 = (t4 >> 14u) + a[5] + b[5];
    let t6 = (t5 >> 14u) + a[6] + b[6];
    let t7 = (t6 >> 14u) + a[7] + b[7];
    let t8 = (t7 >> 14u) + a[8] + b[8];
    let t9 = (t8 >> 14u) + a[9] + b[9];
    let t10 = (t9 >> 14u) + a[10] + b[10];
    let t11 = (t10 >> 14u) + a[11] + b[11];
    let t12 = (t11 >> 14u) + a[12] + b[12];
    let t13 = (t12 >> 14u) + a[13] + b[13];
    let t14 = (t13 >> 14u) + a[14] + b[14];
    let t15 = (t14 >> 14u) + a[15] + b[15];
    let t16 = (t15 >> 14u) + a[16] + b[16];
    let t17 = (t16 >> 14u) + a[17] + b[17];
    let t18 = (t17 >> 14u) + a[18] + b[18];
    return array<u32, 19>((t0 & MASK), (t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK),
        (t6 & MASK), (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK),
        (t13 & MASK), (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK));
}

// a + b + c + d modulo p, below 1.02p + 1/400 of that total.
fn shrunk_sum(a: Number, b: Number, c: Number, d: Number) -> Number {
    let s0 = a[0] + b[0] + c[0] + d[0];
    let s1 = a[1] + b[1] + c[1] + d[1];
    let s2 = a[2] + b[2] + c[2] + d[2];
    let s3 = a[3] + b[3] + c[3] + d[3];
    let s4 = a[4] + b[4] + c[4] + d[4];
    let s5 = a[5] + b[5] + c[5] + d[5];
    let s6 = a[6] + b[6] + c[6] + d[6];
    let s7 = a[7] + b[7] + c[7] + d[7];
    let s8 = a[8] + b[8] + c[8] + d[8];
    let s9 = a[9] + b[9] + c[9] + d[9];
    let s10 = a[10] + b[10] + c[10] + d[10];
    let s11 = a[11] + b[11] + c[11] + d[11];
    let s12 = a[12] + b[12] + c[12] + d[12];
    let s13 = a[13] + b[13] + c[13] + d[13];
    let s14 = a[14] + b[14] + c[14] + d[14];
    let s15 = a[15] + b[15] + c[15] + d[15];
    let s16 = a[16] + b[16] + c[16] + d[16];
    let s17 = a[17] + b[17] + c[17] + d[17];
    let s18 = a[18] + b[18] + c[18] + d[18];
    let top = (s17 >> 8u) + (s18 << 6u);
    let scaled = top * 5405u;
    let q = ((scaled >> 20u) & MASK);
    let t0 = s0 + q * 16383u;
    let t1 = (t0 >> 14u) + s1 + q * 16383u;
    let t2 = (t1 >> 14u) + s2 + q * 9920u;
    let t3 = (t2 >> 14u) + s3 + q * 1922u;
    let t4 = (t3 >> 14u) + s4 + q * 11964u;
    let t5 = (t4 >> 14u) + s5 + q * 6717u;
    let t6 = (t5 >> 14u) + s6 + q * 14436u;
    let t7 = (t6 >> 14u) + s7 + q * 1517u;
    let t8 = (t7 >> 14u) + s8 + q * 6092u;
    let t9 = (t8 >> 14u) + s9 + q * 7819u;
    let t10 = (t9 >> 14u) + s10 + q * 10218u;
    let t11 = (t10 >> 14u) + s11 + q * 4703u;
    let t12 = (t11 >> 14u) + s12 + q * 12218u;
    let t13 = (t12 >> 14u) + s13 + q * 6430u;
    let t14 = (t13 >> 14u) + s14 + q * 9725u;
    let t15 = (t14 >> 14u) + s15 + q * 1971u;
    let t16 = (t15 >> 14u) + s16 + q * 12685u;
    let t17 = (t16 >> 14u) + s17 + q * 15982u;
    let t18 = (t17 >> 14u) + s18 + q * 16380u;
    return array<u32, 19>((t0 & MASK), (t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK),
        (t6 & MASK), (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK),
        (t13 & MASK), (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK));
}

// a * a / R modulo p, at most a * a / R + p.
fn square(a: Number) -> Number {
    let twice1 = (a[1] << 1u);
    let twice2 = (a[2] << 1u);
    let twice3 = (a[3] << 1u);
    let twice4 = (a[4] << 1u);
    let twice5 = (a[5] << 1u);
    let twice6 = (a[6] << 1u);
    let twice7 = (a[7] << 1u);
    let twice8 = (a[8] << 1u);
    let twice9 = (a[9] << 1u);
    let twice10 = (a[10] << 1u);
    let twice11 = (a[11] << 1u);
    let twice12 = (a[12] << 1u);
    let twice13 = (a[13] << 1u);
    let twice14 = (a[14] << 1u);
    let twice15 = (a[15] << 1u);
    let twice16 = (a[16] << 1u);
    let twice17 = (a[17] << 1u);
    let twice18 = (a[18] << 1u);
    let t0 = a[0] * a[0];
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + twice1 * a[0];
    let m1 = (~t1 & MASK);
    let t2 = (t1 >> 14u) + a[1] * a[1] + twice2 * a[0] + m0 * 6463u;
    let m2 = (~t2 & MASK);
    let t3 = (t2 >> 14u) + twice2 * a[1] + twice3 * a[0] + m0 * 14461u + m1 * 6463u;
    let m3 = (~t3 & MASK);
    let t4 = (t3 >> 14u) + a[2] * a[2] + twice3 * a[1] + twice4 * a[0] + m0 * 4419u + m1 * 14461u +
        m2 * 6463u;
    let m4 = (~t4 & MASK);
    let t5 = (t4 >> 14u) + twice3 * a[2] + twice4 * a[1] + twice5 * a[0] + m0 * 9666u + m1 * 4419u +
        m2 * 14461u + m3 * 6463u;
    let m5 = (~t5 & MASK);
    let t6 = (t5 >> 14u) + a[3] * a[3] + twice4 * a[2] + twice5 * a[1] + twice6 * a[0] + m0 * 1947u +
        m1 * 9666u + m2 * 4419u + m3 * 14461u + m4 * 6463u;
    let m6 = (~t6 & MASK);
    let t7 = (t6 >> 14u) + twice4 * a[3] + twice5 * a[2] + twice6 * a[1] + twice7 * a[0] + m0 * 14866u +
        m1 * 1947u + m2 * 9666u + m3 * 4419u + m4 * 14461u + m5 * 6463u;
    let m7 = (~t7 & MASK);
    let t8 = (t7 >> 14u) + a[4] * a[4] + twice5 * a[3] + twice6 * a[2] + twice7 * a[1] + twice8 * a[0] +
        m0 * 10291u + m1 * 14866u + m2 * 1947u + m3 * 9666u + m4 * 4419u + m5 * 14461u + m6 * 6463u;
    let m8 = (~t8 & MASK);
    let t9 = (t8 >> 14u) + twice5 * a[4] + twice6 * a[3] + twice7 * a[2] + twice8 * a[1] + twice9 * a[0] +
        m0 * 8564u + m1 * 10291u + m2 * 14866u + m3 * 1947u + m4 * 9666u + m5 * 4419u + m6 * 14461u +
        m7 * 6463u;
    let m9 = (~t9 & MASK);
    let t10 = (t9 >> 14u) + a[5] * a[5] + twice6 * a[4] + twice7 * a[3] + twice8 * a[2] + twice9 * a[1] +
        twice10 * a[0] + m0 * 6165u + m1 * 8564u + m2 * 10291u + m3 * 14866u + m4 * 1947u + m5 * 9666u +
        m6 * 4419u + m7 * 14461u + m8 * 6463u;
    let m10 = (~t10 & MASK);
    let t11_14 = (t10 >> 14u) + twice6 * a[5] + twice7 * a[4] + twice8 * a[3] + twice9 * a[2] +
        twice10 * a[1] + twice11 * a[0] + m0 * 11680u + m1 * 6165u + m2 * 8564u + m3 * 10291u + m4 * 14866u +
        m5 * 1947u + m6 * 9666u;
    let t11 = (t11_14 & MASK) + m7 * 4419u + m8 * 14461u + m9 * 6463u;
    let m11 = (~t11 & MASK);
    let t12_13 = (t11 >> 14u) + a[6] * a[6] + twice7 * a[5] + twice8 * a[4] + twice9 * a[3] +
        twice10 * a[2] + twice11 * a[1] + twice12 * a[0] + m0 * 4165u + m1 * 11680u + m2 * 6165u +
        m3 * 8564u + m4 * 10291u;
    let t12 = (t12_13 & MASK) + m5 * 14866u + m6 * 1947u + m7 * 9666u + m8 * 4419u + m9 * 14461u +
        m10 * 6463u + (t11_14 >> 14u);
    let m12 = (~t12 & MASK);
    let t13_12 = (t12 >> 14u) + twice7 * a[6] + twice8 * a[5] + twice9 * a[4] + twice10 * a[3] +
        twice11 * a[2] + twice12 * a[1] + twice13 * a[0] + m0 * 9953u + m1 * 4165u + m2 * 11680u + m3 * 6165u;
    let t13 = (t13_12 & MASK) + m4 * 8564u + m5 * 10291u + m6 * 14866u + m7 * 1947u + m8 * 9666u +
        m9 * 4419u + m10 * 14461u + m11 * 6463u + (t12_13 >> 14u);
    let m13 = (~t13 & MASK);
    let t14_10 = (t13 >> 14u) + a[7] * a[7] + twice8 * a[6] + twice9 * a[5] + twice10 * a[4] +
        twice11 * a[3] + twice12 * a[2] + twice13 * a[1] + twice14 * a[0] + m0 * 6658u;
    let t14 = (t14_10 & MASK) + m1 * 9953u + m2 * 4165u + m3 * 11680u + m4 * 6165u + m5 * 8564u +
        m6 * 10291u + m7 * 14866u + m8 * 1947u + m9 * 9666u + m10 * 4419u + m11 * 14461u + m12 * 6463u +
        (t13_12 >> 14u);
    let m14 = (~t14 & MASK);
    let t15_9 = (t14 >> 14u) + twice8 * a[7] + twice9 * a[6] + twice10 * a[5] + twice11 * a[4] +
        twice12 * a[3] + twice13 * a[2] + twice14 * a[1] + twice15 * a[0];
    let t15 = (t15_9 & MASK) + m0 * 14412u + m1 * 6658u + m2 * 9953u + m3 * 4165u + m4 * 11680u +
        m5 * 6165u + m6 * 8564u + m7 * 10291u + m8 * 14866u + m9 * 1947u + m10 * 9666u + m11 * 4419u +
        m12 * 14461u + m13 * 6463u + (t14_10 >> 14u);
    let m15 = (~t15 & MASK);
    let t16_9 = (t15 >> 14u) + a[8] * a[8] + twice9 * a[7] + twice10 * a[6] + twice11 * a[5] +
        twice12 * a[4] + twice13 * a[3] + twice14 * a[2] + twice15 * a[1];
    let t16 = (t16_9 & MASK) + twice16 * a[0] + m0 * 3698u + m1 * 14412u + m2 * 6658u + m3 * 9953u +
        m4 * 4165u + m5 * 11680u + m6 * 6165u + m7 * 8564u + m8 * 10291u + m9 * 14866u + m10 * 1947u +
        m11 * 9666u + m12 * 4419u + m13 * 14461u + m14 * 6463u + (t15_9 >> 14u);
    let m16 = (~t16 & MASK);
    let t17_9 = (t16 >> 14u) + twice9 * a[8] + twice10 * a[7] + twice11 * a[6] + twice12 * a[5] +
        twice13 * a[4] + twice14 * a[3] + twice15 * a[2] + twice16 * a[1];
    let t17 = (t17_9 & MASK) + twice17 * a[0] + m0 * 401u + m1 * 3698u + m2 * 14412u + m3 * 6658u +
        m4 * 9953u + m5 * 4165u + m6 * 11680u + m7 * 6165u + m8 * 8564u + m9 * 10291u + m10 * 14866u +
        m11 * 1947u + m12 * 9666u + m13 * 4419u + m14 * 14461u + m15 * 6463u + (t16_9 >> 14u);
    let m17 = (~t17 & MASK);
    let t18_9 = (t17 >> 14u) + a[9] * a[9] + twice10 * a[8] + twice11 * a[7] + twice12 * a[6] +
        twice13 * a[5] + twice14 * a[4] + twice15 * a[3] + twice16 * a[2];
    let t18 = (t18_9 & MASK) + twice17 * a[1] + twice18 * a[0] + m0 * 3u + m1 * 401u + m2 * 3698u +
        m3 * 14412u + m4 * 6658u + m5 * 9953u + m6 * 4165u + m7 * 11680u + m8 * 6165u + m9 * 8564u +
        m10 * 10291u + m11 * 14866u + m12 * 1947u + m13 * 9666u + m14 * 4419u + m15 * 14461u + m16 * 6463u +
        (t17_9 >> 14u);
    let m18 = (~t18 & MASK);
    let t19_9 = (t18 >> 14u) + twice10 * a[9] + twice11 * a[8] + twice12 * a[7] + twice13 * a[6] +
        twice14 * a[5] + twice15 * a[4] + twice16 * a[3] + twice17 * a[2];
    let t19 = (t19_9 & MASK) + twice18 * a[1] + m1 * 3u + m2 * 401u + m3 * 3698u + m4 * 14412u + m5 * 6658u +
        m6 * 9953u + m7 * 4165u + m8 * 11680u + m9 * 6165u + m10 * 8564u + m11 * 10291u + m12 * 14866u +
        m13 * 1947u + m14 * 9666u + m15 * 4419u + m16 * 14461u + m17 * 6463u + (t18_9 >> 14u) + 1u;
    let t20_13 = (t19 >> 14u) + a[10] * a[10] + twice11 * a[9] + twice12 * a[8] + twice13 * a[7] +
        twice14 * a[6] + twice15 * a[5] + twice16 * a[4] + twice17 * a[3] + twice18 * a[2] + m2 * 3u +
        m3 * 401u + m4 * 3698u;
    let t20 = (t20_13 & MASK) + m5 * 14412u + m6 * 6658u + m7 * 9953u + m8 * 4165u + m9 * 11680u +
        m10 * 6165u + m11 * 8564u + m12 * 10291u + m13 * 14866u + m14 * 1947u + m15 * 9666u + m16 * 4419u +
        m17 * 14461u + m18 * 6463u + (t19_9 >> 14u);
    let t21_14 = (t20 >> 14u) + twice11 * a[10] + twice12 * a[9] + twice13 * a[8] + twice14 * a[7] +
        twice15 * a[6] + twice16 * a[5] + twice17 * a[4] + twice18 * a[3] + m3 * 3u + m4 * 401u +
        m5 * 3698u + m6 * 14412u + m7 * 6658u;
    let t21 = (t21_14 & MASK) + m8 * 9953u + m9 * 4165u + m10 * 11680u + m11 * 6165u + m12 * 8564u +
        m13 * 10291u + m14 * 14866u + m15 * 1947u + m16 * 9666u + m17 * 4419u + m18 * 14461u +
        (t20_13 >> 14u);
    let t22_16 = (t21 >> 14u) + a[11] * a[11] + twice12 * a[10] + twice13 * a[9] + twice14 * a[8] +
        twice15 * a[7] + twice16 * a[6] + twice17 * a[5] + twice18 * a[4] + m4 * 3u + m5 * 401u +
        m6 * 3698u + m7 * 14412u + m8 * 6658u + m9 * 9953u + m10 * 4165u;
    let t22 = (t22_16 & MASK) + m11 * 11680u + m12 * 6165u + m13 * 8564u + m14 * 10291u + m15 * 14866u +
        m16 * 1947u + m17 * 9666u + m18 * 4419u + (t21_14 >> 14u);
    let t23_17 = (t22 >> 14u) + twice12 * a[11] + twice13 * a[10] + twice14 * a[9] + twice15 * a[8] +
        twice16 * a[7] + twice17 * a[6] + twice18 * a[5] + m5 * 3u + m6 * 401u + m7 * 3698u + m8 * 14412u +
        m9 * 6658u + m10 * 9953u + m11 * 4165u + m12 * 11680u + m13 * 6165u;
    let t23 = (t23_17 & MASK) + m14 * 8564u + m15 * 10291u + m16 * 14866u + m17 * 1947u + m18 * 9666u +
        (t22_16 >> 14u);
    let t24_19 = (t23 >> 14u) + a[12] * a[12] + twice13 * a[11] + twice14 * a[10] + twice15 * a[9] +
        twice16 * a[8] + twice17 * a[7] + twice18 * a[6] + m6 * 3u + m7 * 401u + m8 * 3698u + m9 * 14412u +
        m10 * 6658u + m11 * 9953u + m12 * 4165u + m13 * 11680u + m14 * 6165u + m15 * 8564u + m16 * 10291u;
    let t24 = (t24_19 & MASK) + m17 * 14866u + m18 * 1947u + (t23_17 >> 14u);
    let t25 = (t24 >> 14u) + twice13 * a[12] + twice14 * a[11] + twice15 * a[10] + twice16 * a[9] +
        twice17 * a[8] + twice18 * a[7] + m7 * 3u + m8 * 401u + m9 * 3698u + m10 * 14412u + m11 * 6658u +
        m12 * 9953u + m13 * 4165u + m14 * 11680u + m15 * 6165u + m16 * 8564u + m17 * 10291u + m18 * 14866u +
        (t24_19 >> 14u);
    let t26 = (t25 >> 14u) + a[13] * a[13] + twice14 * a[12] + twice15 * a[11] + twice16 * a[10] +
        twice17 * a[9] + twice18 * a[8] + m8 * 3u + m9 * 401u + m10 * 3698u + m11 * 14412u + m12 * 6658u +
        m13 * 9953u + m14 * 4165u + m15 * 11680u + m16 * 6165u + m17 * 8564u + m18 * 10291u;
    let t27 = (t26 >> 14u) + twice14 * a[13] + twice15 * a[12] + twice16 * a[11] + twice17 * a[10] +
        twice18 * a[9] + m9 * 3u + m10 * 401u + m11 * 3698u + m12 * 14412u + m13 * 6658u + m14 * 9953u +
        m15 * 4165u + m16 * 11680u + m17 * 6165u + m18 * 8564u;
    let t28 = (t27 >> 14u) + a[14] * a[14] + twice15 * a[13] + twice16 * a[12] + twice17 * a[11] +
        twice18 * a[10] + m10 * 3u + m11 * 401u + m12 * 3698u + m13 * 14412u + m14 * 6658u + m15 * 9953u +
        m16 * 4165u + m17 * 11680u + m18 * 6165u;
    let t29 = (t28 >> 14u) + twice15 * a[14] + twice16 * a[13] + twice17 * a[12] + twice18 * a[11] +
        m11 * 3u + m12 * 401u + m13 * 3698u + m14 * 14412u + m15 * 6658u + m16 * 9953u + m17 * 4165u +
        m18 * 11680u;
    let t30 = (t29 >> 14u) + a[15] * a[15] + twice16 * a[14] + twice17 * a[13] + twice18 * a[12] + m12 * 3u +
        m13 * 401u + m14 * 3698u + m15 * 14412u + m16 * 6658u + m17 * 9953u + m18 * 4165u;
    let t31 = (t30 >> 14u) + twice16 * a[15] + twice17 * a[14] + twice18 * a[13] + m13 * 3u + m14 * 401u +
        m15 * 3698u + m16 * 14412u + m17 * 6658u + m18 * 9953u;
    let t32 = (t31 >> 14u) + a[16] * a[16] + twice17 * a[15] + twice18 * a[14] + m14 * 3u + m15 * 401u +
        m16 * 3698u + m17 * 14412u + m18 * 6658u;
    let t33 = (t32 >> 14u) + twice17 * a[16] + twice18 * a[15] + m15 * 3u + m16 * 401u + m17 * 3698u +
        m18 * 14412u;
    let t34 = (t33 >> 14u) + a[17] * a[17] + twice18 * a[16] + m16 * 3u + m17 * 401u + m18 * 3698u;
    let t35 = (t34 >> 14u) + twice18 * a[17] + m17 * 3u + m18 * 401u;
    let t36 = (t35 >> 14u) + a[18] * a[18] + m18 * 3u;
    let t37 = (t36 >> 14u);
    return array<u32, 19>((t19 & MASK), (t20 & MASK), (t21 & MASK), (t22 & MASK), (t23 & MASK), (t24 & MASK),
        (t25 & MASK), (t26 & MASK), (t27 & MASK), (t28 & MASK), (t29 & MASK), (t30 & MASK), (t31 & MASK),
        (t32 & MASK), (t33 & MASK), (t34 & MASK), (t35 & MASK), (t36 & MASK), (t37 & MASK));
}

// a * b / R + c + d modulo p, at most a * b / R + c + d + p.
fn multiply_add(a: Number, b: Number, c: Number, d: Number) -> Number {
    let t0 = a[0] * b[0];
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + a[0] * b[1] + a[1] * b[0];
    let m1 = (~t1 & MASK);
    let t2 = (t1 >> 14u) + a[0] * b[2] + a[1] * b[1] + a[2] * b[0] + m0 * 6463u;
    let m2 = (~t2 & MASK);
    let t3 = (t2 >> 14u) + a[0] * b[3] + a[1] * b[2] + a[2] * b[1] + a[3] * b[0] + m0 * 14461u + m1 * 6463u;
    let m3 = (~t3 & MASK);
    let t4 = (t3 >> 14u) + a[0] * b[4] + a[1] * b[3] + a[2] * b[2] + a[3] * b[1] + a[4] * b[0] + m0 * 4419u +
        m1 * 14461u + m2 * 6463u;
    let m4 = (~t4 & MASK);
    let t5 = (t4 >> 14u) + a[0] * b[5] + a[1] * b[4] + a[2] * b[3] + a[3] * b[2] + a[4] * b[1] +
        a[5] * b[0] + m0 * 9666u + m1 * 4419u + m2 * 14461u + m3 * 6463u;
    let m5 = (~t5 & MASK);
    let t6 = (t5 >> 14u) + a[0] * b[6] + a[1] * b[5] + a[2] * b[4] + a[3] * b[3] + a[4] * b[2] +
        a[5] * b[1] + a[6] * b[0] + m0 * 1947u + m1 * 9666u + m2 * 4419u + m3 * 14461u + m4 * 6463u;
    let m6 = (~t6 & MASK);
    let t7 = (t6 >> 14u) + a[0] * b[7] + a[1] * b[6] + a[2] * b[5] + a[3] * b[4] + a[4] * b[3] +
        a[5] * b[2] + a[6] * b[1] + a[7] * b[0] + m0 * 14866u + m1 * 1947u + m2 * 9666u + m3 * 4419u +
        m4 * 14461u + m5 * 6463u;
    let m7 = (~t7 & MASK);
    let t8 = (t7 >> 14u) + a[0] * b[8] + a[1] * b[7] + a[2] * b[6] + a[3] * b[5] + a[4] * b[4] +
        a[5] * b[3] + a[6] * b[2] + a[7] * b[1] + a[8] * b[0] + m0 * 10291u + m1 * 14866u + m2 * 1947u +
        m3 * 9666u + m4 * 4419u + m5 * 14461u + m6 * 6463u;
    let m8 = (~t8 & MASK);
    let t9 = (t8 >> 14u) + a[0] * b[9] + a[1] * b[8] + a[2] * b[7] + a[3] * b[6] + a[4] * b[5] +
        a[5] * b[4] + a[6] * b[3] + a[7] * b[2] + a[8] * b[1] + a[9] * b[0] + m0 * 8564u + m1 * 10291u +
        m2 * 14866u + m3 * 1947u + m4 * 9666u + m5 * 4419u + m6 * 14461u + m7 * 6463u;
    let m9 = (~t9 & MASK);
    let t10 = (t9 >> 14u) + a[0] * b[10] + a[1] * b[9] + a[2] * b[8] + a[3] * b[7] + a[4] * b[6] +
        a[5] * b[5] + a[6] * b[4] + a[7] * b[3] + a[8] * b[2] + a[9] * b[1] + a[10] * b[0] + m0 * 6165u +
        m1 * 8564u + m2 * 10291u + m3 * 14866u + m4 * 1947u + m5 * 9666u + m6 * 4419u + m7 * 14461u +
        m8 * 6463u;
    let m10 = (~t10 & MASK);
    let t11_20 = (t10 >> 14u) + a[0] * b[11] + a[1] * b[10] + a[2] * b[9] + a[3] * b[8] + a[4] * b[7] +
        a[5] * b[6] + a[6] * b[5] + a[7] * b[4] + a[8] * b[3] + a[9] * b[2] + a[10] * b[1] + a[11] * b[0] +
        m0 * 11680u + m1 * 6165u + m2 * 8564u + m3 * 10291u + m4 * 14866u + m5 * 1947u + m6 * 9666u;
    let t11 = (t11_20 & MASK) + m7 * 4419u + m8 * 14461u + m9 * 6463u;
    let m11 = (~t11 & MASK);
    let t12_19 = (t11 >> 14u) + a[0] * b[12] + a[1] * b[11] + a[2] * b[10] + a[3] * b[9] + a[4] * b[8] +
        a[5] * b[7] + a[6] * b[6] + a[7] * b[5] + a[8] * b[4] + a[9] * b[3] + a[10] * b[2] + a[11] * b[1] +
        a[12] * b[0] + m0 * 4165u + m1 * 11680u + m2 * 6165u + m3 * 8564u + m4 * 10291u;
    let t12 = (t12_19 & MASK) + m5 * 14866u + m6 * 1947u + m7 * 9666u + m8 * 4419u + m9 * 14461u +
        m10 * 6463u + (t11_20 >> 14u);
    let m12 = (~t12 & MASK);
    let t13_19 = (t12 >> 14u) + a[0] * b[13] + a[1] * b[12] + a[2] * b[11] + a[3] * b[10] + a[4] * b[9] +
        a[5] * b[8] + a[6] * b[7] + a[7] * b[6] + a[8] * b[5] + a[9] * b[4] + a[10] * b[3] + a[11] * b[2] +
        a[12] * b[1] + a[13] * b[0] + m0 * 9953u + m1 * 4165u + m2 * 11680u + m3 * 6165u;
    let t13 = (t13_19 & MASK) + m4 * 8564u + m5 * 10291u + m6 * 14866u + m7 * 1947u + m8 * 9666u +
        m9 * 4419u + m10 * 14461u + m11 * 6463u + (t12_19 >> 14u);
    let m13 = (~t13 & MASK);
    let t14_17 = (t13 >> 14u) + a[0] * b[14] + a[1] * b[13] + a[2] * b[12] + a[3] * b[11] + a[4] * b[10] +
        a[5] * b[9] + a[6] * b[8] + a[7] * b[7] + a[8] * b[6] + a[9] * b[5] + a[10] * b[4] + a[11] * b[3] +
        a[12] * b[2] + a[13] * b[1] + a[14] * b[0] + m0 * 6658u;
    let t14 = (t14_17 & MASK) + m1 * 9953u + m2 * 4165u + m3 * 11680u + m4 * 6165u + m5 * 8564u +
        m6 * 10291u + m7 * 14866u + m8 * 1947u + m9 * 9666u + m10 * 4419u + m11 * 14461u + m12 * 6463u +
        (t13_19 >> 14u);
    let m14 = (~t14 & MASK);
    let t15_17 = (t14 >> 14u) + a[0] * b[15] + a[1] * b[14] + a[2] * b[13] + a[3] * b[12] + a[4] * b[11] +
        a[5] * b[10] + a[6] * b[9] + a[7] * b[8] + a[8] * b[7] + a[9] * b[6] + a[10] * b[5] + a[11] * b[4] +
        a[12] * b[3] + a[13] * b[2] + a[14] * b[1] + a[15] * b[0];
    let t15 = (t15_17 & MASK) + m0 * 14412u + m1 * 6658u + m2 * 9953u + m3 * 4165u + m4 * 11680u +
        m5 * 6165u + m6 * 8564u + m7 * 10291u + m8 * 14866u + m9 * 1947u + m10 * 9666u + m11 * 4419u +
        m12 * 14461u + m13 * 6463u + (t14_17 >> 14u);
    let m15 = (~t15 & MASK);
    let t16_17 = (t15 >> 14u) + a[0] * b[16] + a[1] * b[15] + a[2] * b[14] + a[3] * b[13] + a[4] * b[12] +
        a[5] * b[11] + a[6] * b[10] + a[7] * b[9] + a[8] * b[8] + a[9] * b[7] + a[10] * b[6] + a[11] * b[5] +
        a[12] * b[4] + a[13] * b[3] + a[14] * b[2] + a[15] * b[1];
    let t16 = (t16_17 & MASK) + a[16] * b[0] + m0 * 3698u + m1 * 14412u + m2 * 6658u + m3 * 9953u +
        m4 * 4165u + m5 * 11680u + m6 * 6165u + m7 * 8564u + m8 * 10291u + m9 * 14866u + m10 * 1947u +
        m11 * 9666u + m12 * 4419u + m13 * 14461u + m14 * 6463u + (t15_17 >> 14u);
    let m16 = (~t16 & MASK);
    let t17_17 = (t16 >> 14u) + a[0] * b[17] + a[1] * b[16] + a[2] * b[15] + a[3] * b[14] + a[4] * b[13] +
        a[5] * b[12] + a[6] * b[11] + a[7] * b[10] + a[8] * b[9] + a[9] * b[8] + a[10] * b[7] +
        a[11] * b[6] + a[12] * b[5] + a[13] * b[4] + a[14] * b[3] + a[15] * b[2];
    let t17 = (t17_17 & MASK) + a[16] * b[1] + a[17] * b[0] + m0 * 401u + m1 * 3698u + m2 * 14412u +
        m3 * 6658u + m4 * 9953u + m5 * 4165u + m6 * 11680u + m7 * 6165u + m8 * 8564u + m9 * 10291u +
        m10 * 14866u + m11 * 1947u + m12 * 9666u + m13 * 4419u + m14 * 14461u + m15 * 6463u + (t16_17 >> 14u);
    let m17 = (~t17 & MASK);
    let t18_17 = (t17 >> 14u) + a[0] * b[18] + a[1] * b[17] + a[2] * b[16] + a[3] * b[15] + a[4] * b[14] +
        a[5] * b[13] + a[6] * b[12] + a[7] * b[11] + a[8] * b[10] + a[9] * b[9] + a[10] * b[8] +
        a[11] * b[7] + a[12] * b[6] + a[13] * b[5] + a[14] * b[4] + a[15] * b[3];
    let t18 = (t18_17 & MASK) + a[16] * b[2] + a[17] * b[1] + a[18] * b[0] + m0 * 3u + m1 * 401u +
        m2 * 3698u + m3 * 14412u + m4 * 6658u + m5 * 9953u + m6 * 4165u + m7 * 11680u + m8 * 6165u +
        m9 * 8564u + m10 * 10291u + m11 * 14866u + m12 * 1947u + m13 * 9666u + m14 * 4419u + m15 * 14461u +
        m16 * 6463u + (t17_17 >> 14u);
    let m18 = (~t18 & MASK);
    let t19_18 = (t18 >> 14u) + c[0] + d[0] + a[1] * b[18] + a[2] * b[17] + a[3] * b[16] + a[4] * b[15] +
        a[5] * b[14] + a[6] * b[13] + a[7] * b[12] + a[8] * b[11] + a[9] * b[10] + a[10] * b[9] +
        a[11] * b[8] + a[12] * b[7] + a[13] * b[6] + a[14] * b[5] + a[15] * b[4] + a[16] * b[3];
    let t19 = (t19_18 & MASK) + a[17] * b[2] + a[18] * b[1] + m1 * 3u + m2 * 401u + m3 * 3698u +
        m4 * 14412u + m5 * 6658u + m6 * 9953u + m7 * 4165u + m8 * 11680u + m9 * 6165u + m10 * 8564u +
        m11 * 10291u + m12 * 14866u + m13 * 1947u + m14 * 9666u + m15 * 4419u + m16 * 14461u + m17 * 6463u +
        (t18_17 >> 14u) + 1u;
    let t20_22 = (t19 >> 14u) + c[1] + d[1] + a[2] * b[18] + a[3] * b[17] + a[4] * b[16] + a[5] * b[15] +
        a[6] * b[14] + a[7] * b[13] + a[8] * b[12] + a[9] * b[11] + a[10] * b[10] + a[11] * b[9] +
        a[12] * b[8] + a[13] * b[7] + a[14] * b[6] + a[15] * b[5] + a[16] * b[4] + a[17] * b[3] +
        a[18] * b[2] + m2 * 3u + m3 * 401u + m4 * 3698u;
    let t20 = (t20_22 & MASK) + m5 * 14412u + m6 * 6658u + m7 * 9953u + m8 * 4165u + m9 * 11680u +
        m10 * 6165u + m11 * 8564u + m12 * 10291u + m13 * 14866u + m14 * 1947u + m15 * 9666u + m16 * 4419u +
        m17 * 14461u + m18 * 6463u + (t19_18 >> 14u);
    let t21_23 = (t20 >> 14u) + c[2] + d[2] + a[3] * b[18] + a[4] * b[17] + a[5] * b[16] + a[6] * b[15] +
        a[7] * b[14] + a[8] * b[13] + a[9] * b[12] + a[10] * b[11] + a[11] * b[10] + a[12] * b[9] +
        a[13] * b[8] + a[14] * b[7] + a[15] * b[6] + a[16] * b[5] + a[17] * b[4] + a[18] * b[3] + m3 * 3u +
        m4 * 401u + m5 * 3698u + m6 * 14412u + m7 * 6658u;
    let t21 = (t21_23 & MASK) + m8 * 9953u + m9 * 4165u + m10 * 11680u + m11 * 6165u + m12 * 8564u +
        m13 * 10291u + m14 * 14866u + m15 * 1947u + m16 * 9666u + m17 * 4419u + m18 * 14461u +
        (t20_22 >> 14u);
    let t22_24 = (t21 >> 14u) + c[3] + d[3] + a[4] * b[18] + a[5] * b[17] + a[6] * b[16] + a[7] * b[15] +
        a[8] * b[14] + a[9] * b[13] + a[10] * b[12] + a[11] * b[11] + a[12] * b[10] + a[13] * b[9] +
        a[14] * b[8] + a[15] * b[7] + a[16] * b[6] + a[17] * b[5] + a[18] * b[4] + m4 * 3u + m5 * 401u +
        m6 * 3698u + m7 * 14412u + m8 * 6658u + m9 * 9953u + m10 * 4165u;
    let t22 = (t22_24 & MASK) + m11 * 11680u + m12 * 6165u + m13 * 8564u + m14 * 10291u + m15 * 14866u +
        m16 * 1947u + m17 * 9666u + m18 * 4419u + (t21_23 >> 14u);
    let t23_25 = (t22 >> 14u) + c[4] + d[4] + a[5] * b[18] + a[6] * b[17] + a[7] * b[16] + a[8] * b[15] +
        a[9] * b[14] + a[10] * b[13] + a[11] * b[12] + a[12] * b[11] + a[13] * b[10] + a[14] * b[9] +
        a[15] * b[8] + a[16] * b[7] + a[17] * b[6] + a[18] * b[5] + m5 * 3u + m6 * 401u + m7 * 3698u +
        m8 * 14412u + m9 * 6658u + m10 * 9953u + m11 * 4165u + m12 * 11680u + m13 * 6165u;
    let t23 = (t23_25 & MASK) + m14 * 8564u + m15 * 10291u + m16 * 14866u + m17 * 1947u + m18 * 9666u +
        (t22_24 >> 14u);
    let t24_26 = (t23 >> 14u) + c[5] + d[5] + a[6] * b[18] + a[7] * b[17] + a[8] * b[16] + a[9] * b[15] +
        a[10] * b[14] + a[11] * b[13] + a[12] * b[12] + a[13] * b[11] + a[14] * b[10] + a[15] * b[9] +
        a[16] * b[8] + a[17] * b[7] + a[18] * b[6] + m6 * 3u + m7 * 401u + m8 * 3698u + m9 * 14412u +
        m10 * 6658u + m11 * 9953u + m12 * 4165u + m13 * 11680u + m14 * 6165u + m15 * 8564u + m16 * 10291u;
    let t24 = (t24_26 & MASK) + m17 * 14866u + m18 * 1947u + (t23_25 >> 14u);
    let t25 = (t24 >> 14u) + c[6] + d[6] + a[7] * b[18] + a[8] * b[17] + a[9] * b[16] + a[10] * b[15] +
        a[11] * b[14] + a[12] * b[13] + a[13] * b[12] + a[14] * b[11] + a[15] * b[10] + a[16] * b[9] +
        a[17] * b[8] + a[18] * b[7] + m7 * 3u + m8 * 401u + m9 * 3698u + m10 * 14412u + m11 * 6658u +
        m12 * 9953u + m13 * 4165u + m14 * 11680u + m15 * 6165u + m16 * 8564u + m17 * 10291u + m18 * 14866u +
        (t24_26 >> 14u);
    let t26 = (t25 >> 14u) + c[7] + d[7] + a[8] * b[18] + a[9] * b[17] + a[10] * b[16] + a[11] * b[15] +
        a[12] * b[14] + a[13] * b[13] + a[14] * b[12] + a[15] * b[11] + a[16] * b[10] + a[17] * b[9] +
        a[18] * b[8] + m8 * 3u + m9 * 401u + m10 * 3698u + m11 * 14412u + m12 * 6658u + m13 * 9953u +
        m14 * 4165u + m15 * 11680u + m16 * 6165u + m17 * 8564u + m18 * 10291u;
    let t27 = (t26 >> 14u) + c[8] + d[8] + a[9] * b[18] + a[10] * b[17] + a[11] * b[16] + a[12] * b[15] +
        a[13] * b[14] + a[14] * b[13] + a[15] * b[12] + a[16] * b[11] + a[17] * b[10] + a[18] * b[9] +
        m9 * 3u + m10 * 401u + m11 * 3698u + m12 * 14412u + m13 * 6658u + m14 * 9953u + m15 * 4165u +
        m16 * 11680u + m17 * 6165u + m18 * 8564u;
    let t28 = (t27 >> 14u) + c[9] + d[9] + a[10] * b[18] + a[11] * b[17] + a[12] * b[16] + a[13] * b[15] +
        a[14] * b[14] + a[15] * b[13] + a[16] * b[12] + a[17] * b[11] + a[18] * b[10] + m10 * 3u +
        m11 * 401u + m12 * 3698u + m13 * 14412u + m14 * 6658u + m15 * 9953u + m16 * 4165u + m17 * 11680u +
        m18 * 6165u;
    let t29 = (t28 >> 14u) + c[10] + d[10] + a[11] * b[18] + a[12] * b[17] + a[13] * b[16] + a[14] * b[15] +
        a[15] * b[14] + a[16] * b[13] + a[17] * b[12] + a[18] * b[11] + m11 * 3u + m12 * 401u + m13 * 3698u +
        m14 * 14412u + m15 * 6658u + m16 * 9953u + m17 * 4165u + m18 * 11680u;
    let t30 = (t29 >> 14u) + c[11] + d[11] + a[12] * b[18] + a[13] * b[17] + a[14] * b[16] + a[15] * b[15] +
        a[16] * b[14] + a[17] * b[13] + a[18] * b[12] + m12 * 3u + m13 * 401u + m14 * 3698u + m15 * 14412u +
        m16 * 6658u + m17 * 9953u + m18 * 4165u;
    let t31 = (t30 >> 14u) + c[12] + d[12] + a[13] * b[18] + a[14] * b[17] + a[15] * b[16] + a[16] * b[15] +
        a[17] * b[14] + a[18] * b[13] + m13 * 3u + m14 * 401u + m15 * 3698u + m16 * 14412u + m17 * 6658u +
        m18 * 9953u;
    let t32 = (t31 >> 14u) + c[13] + d[13] + a[14] * b[18] + a[15] * b[17] + a[16] * b[16] + a[17] * b[15] +
        a[18] * b[14] + m14 * 3u + m15 * 401u + m16 * 3698u + m17 * 14412u + m18 * 6658u;
    let t33 = (t32 >> 14u) + c[14] + d[14] + a[15] * b[18] + a[16] * b[17] + a[17] * b[16] + a[18] * b[15] +
        m15 * 3u + m16 * 401u + m17 * 3698u + m18 * 14412u;
    let t34 = (t33 >> 14u) + c[15] + d[15] + a[16] * b[18] + a[17] * b[17] + a[18] * b[16] + m16 * 3u +
        m17 * 401u + m18 * 3698u;
    let t35 = (t34 >> 14u) + c[16] + d[16] + a[17] * b[18] + a[18] * b[17] + m17 * 3u + m18 * 401u;
    let t36 = (t35 >> 14u) + c[17] + d[17] + a[18] * b[18] + m18 * 3u;
    let t37 = (t36 >> 14u) + c[18] + d[18];
    return array<u32, 19>((t19 & MASK), (t20 & MASK), (t21 & MASK), (t22 & MASK), (t23 & MASK), (t24 & MASK),
        (t25 & MASK), (t26 & MASK), (t27 & MASK), (t28 & MASK), (t29 & MASK), (t30 & MASK), (t31 & MASK),
        (t32 & MASK), (t33 & MASK), (t34 & MASK), (t35 & MASK), (t36 & MASK), (t37 & MASK));
}

// a * digit / BASE + c modulo p, at most a + c + p. The digit is a plain number below BASE.
fn multiply_digit_add(a: Number, digit: u32, c: Number) -> Number {
    let masked = (digit & MASK);
    let t0 = a[0] * masked;
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + c[0] + a[1] * masked + 1u;
    let t2 = (t1 >> 14u) + c[1] + a[2] * masked + m0 * 6463u;
    let t3 = (t2 >> 14u) + c[2] + a[3] * masked + m0 * 14461u;
    let t4 = (t3 >> 14u) + c[3] + a[4] * masked + m0 * 4419u;
    let t5 = (t4 >> 14u) + c[4] + a[5] * masked + m0 * 9666u;
    let t6 = (t5 >> 14u) + c[5] + a[6] * masked + m0 * 1947u;
    let t7 = (t6 >> 14u) + c[6] + a[7] * masked + m0 * 14866u;
    let t8 = (t7 >> 14u) + c[7] + a[8] * masked + m0 * 10291u;
    let t9 = (t8 >> 14u) + c[8] + a[9] * masked + m0 * 8564u;
    let t10 = (t9 >> 14u) + c[9] + a[10] * masked + m0 * 6165u;
    let t11 = (t10 >> 14u) + c[10] + a[11] * masked + m0 * 11680u;
    let t12 = (t11 >> 14u) + c[11] + a[12] * masked + m0 * 4165u;
    let t13 = (t12 >> 14u) + c[12] + a[13] * masked + m0 * 9953u;
    let t14 = (t13 >> 14u) + c[13] + a[14] * masked + m0 * 6658u;
    let t15 = (t14 >> 14u) + c[14] + a[15] * masked + m0 * 14412u;
    let t16 = (t15 >> 14u) + c[15] + a[16] * masked + m0 * 3698u;
    let t17 = (t16 >> 14u) + c[16] + a[17] * masked + m0 * 401u;
    let t18 = (t17 >> 14u) + c[17] + a[18] * masked + m0 * 3u;
    let t19 = (t18 >> 14u) + c[18];
    return array<u32, 19>((t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK), (t6 & MASK),
        (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK), (t13 & MASK),
        (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK));
}

// a * b + (c + d) * R: multiply_add() without its reduction.
fn product_add(a: Number, b: Number, c: Number, d: Number) -> Product {
    let t0 = a[0] * b[0];
    let t1 = (t0 >> 14u) + a[0] * b[1] + a[1] * b[0];
    let t2 = (t1 >> 14u) + a[0] * b[2] + a[1] * b[1] + a[2] * b[0];
    let t3 = (t2 >> 14u) + a[0] * b[3] + a[1] * b[2] + a[2] * b[1] + a[3] * b[0];
    let t4 = (t3 >> 14u) + a[0] * b[4] + a[1] * b[3] + a[2] * b[2] + a[3] * b[1] + a[4] * b[0];
    let t5 = (t4 >> 14u) + a[0] * b[5] + a[1] * b[4] + a[2] * b[3] + a[3] * b[2] + a[4] * b[1] + a[5] * b[0];
    let t6 = (t5 >> 14u) + a[0] * b[6] + a[1] * b[5] + a[2] * b[4] + a[3] * b[3] + a[4] * b[2] +
        a[5] * b[1] + a[6] * b[0];
    let t7 = (t6 >> 14u) + a[0] * b[7] + a[1] * b[6] + a[2] * b[5] + a[3] * b[4] + a[4] * b[3] +
        a[5] * b[2] + a[6] * b[1] + a[7] * b[0];
    let t8 = (t7 >> 14u) + a[0] * b[8] + a[1] * b[7] + a[2] * b[6] + a[3] * b[5] + a[4] * b[4] +
        a[5] * b[3] + a[6] * b[2] + a[7] * b[1] + a[8] * b[0];
    let t9 = (t8 >> 14u) + a[0] * b[9] + a[1] * b[8] + a[2] * b[7] + a[3] * b[6] + a[4] * b[5] +
        a[5] * b[4] + a[6] * b[3] + a[7] * b[2] + a[8] * b[1] + a[9] * b[0];
    let t10 = (t9 >> 14u) + a[0] * b[10] + a[1] * b[9] + a[2] * b[8] + a[3] * b[7] + a[4] * b[6] +
        a[5] * b[5] + a[6] * b[4] + a[7] * b[3] + a[8] * b[2] + a[9] * b[1] + a[10] * b[0];
    let t11 = (t10 >> 14u) + a[0] * b[11] + a[1] * b[10] + a[2] * b[9] + a[3] * b[8] + a[4] * b[7] +
        a[5] * b[6] + a[6] * b[5] + a[7] * b[4] + a[8] * b[3] + a[9] * b[2] + a[10] * b[1] + a[11] * b[0];
    let t12 = (t11 >> 14u) + a[0] * b[12] + a[1] * b[11] + a[2] * b[10] + a[3] * b[9] + a[4] * b[8] +
        a[5] * b[7] + a[6] * b[6] + a[7] * b[5] + a[8] * b[4] + a[9] * b[3] + a[10] * b[2] + a[11] * b[1] +
        a[12] * b[0];
    let t13 = (t12 >> 14u) + a[0] * b[13] + a[1] * b[12] + a[2] * b[11] + a[3] * b[10] + a[4] * b[9] +
        a[5] * b[8] + a[6] * b[7] + a[7] * b[6] + a[8] * b[5] + a[9] * b[4] + a[10] * b[3] + a[11] * b[2] +
        a[12] * b[1] + a[13] * b[0];
    let t14 = (t13 >> 14u) + a[0] * b[14] + a[1] * b[13] + a[2] * b[12] + a[3] * b[11] + a[4] * b[10] +
        a[5] * b[9] + a[6] * b[8] + a[7] * b[7] + a[8] * b[6] + a[9] * b[5] + a[10] * b[4] + a[11] * b[3] +
        a[12] * b[2] + a[13] * b[1] + a[14] * b[0];
    let t15 = (t14 >> 14u) + a[0] * b[15] + a[1] * b[14] + a[2] * b[13] + a[3] * b[12] + a[4] * b[11] +
        a[5] * b[10] + a[6] * b[9] + a[7] * b[8] + a[8] * b[7] + a[9] * b[6] + a[10] * b[5] + a[11] * b[4] +
        a[12] * b[3] + a[13] * b[2] + a[14] * b[1] + a[15] * b[0];
    let t16_17 = (t15 >> 14u) + a[0] * b[16] + a[1] * b[15] + a[2] * b[14] + a[3] * b[13] + a[4] * b[12] +
        a[5] * b[11] + a[6] * b[10] + a[7] * b[9] + a[8] * b[8] + a[9] * b[7] + a[10] * b[6] + a[11] * b[5] +
        a[12] * b[4] + a[13] * b[3] + a[14] * b[2] + a[15] * b[1];
    let t16 = (t16_17 & MASK) + a[16] * b[0];
    let t17_17 = (t16 >> 14u) + a[0] * b[17] + a[1] * b[16] + a[2] * b[15] + a[3] * b[14] + a[4] * b[13] +
        a[5] * b[12] + a[6] * b[11] + a[7] * b[10] + a[8] * b[9] + a[9] * b[8] + a[10] * b[7] +
        a[11] * b[6] + a[12] * b[5] + a[13] * b[4] + a[14] * b[3] + a[15] * b[2];
    let t17 = (t17_17 & MASK) + a[16] * b[1] + a[17] * b[0] + (t16_17 >> 14u);
    let t18_17 = (t17 >> 14u) + a[0] * b[18] + a[1] * b[17] + a[2] * b[16] + a[3] * b[15] + a[4] * b[14] +
        a[5] * b[13] + a[6] * b[12] + a[7] * b[11] + a[8] * b[10] + a[9] * b[9] + a[10] * b[8] +
        a[11] * b[7] + a[12] * b[6] + a[13] * b[5] + a[14] * b[4] + a[15] * b[3];
    let t18 = (t18_17 & MASK) + a[16] * b[2] + a[17] * b[1] + a[18] * b[0] + (t17_17 >> 14u);
    let t19_18 = (t18 >> 14u) + c[0] + d[0] + a[1] * b[18] + a[2] * b[17] + a[3] * b[16] + a[4] * b[15] +
        a[5] * b[14] + a[6] * b[13] + a[7] * b[12] + a[8] * b[11] + a[9] * b[10] + a[10] * b[9] +
        a[11] * b[8] + a[12] * b[7] + a[13] * b[6] + a[14] * b[5] + a[15] * b[4] + a[16] * b[3];
    let t19 = (t19_18 & MASK) + a[17] * b[2] + a[18] * b[1] + (t18_17 >> 14u);
    let t20 = (t19 >> 14u) + c[1] + d[1] + a[2] * b[18] + a[3] * b[17] + a[4] * b[16] + a[5] * b[15] +
        a[6] * b[14] + a[7] * b[13] + a[8] * b[12] + a[9] * b[11] + a[10] * b[10] + a[11] * b[9] +
        a[12] * b[8] + a[13] * b[7] + a[14] * b[6] + a[15] * b[5] + a[16] * b[4] + a[17] * b[3] +
        a[18] * b[2] + (t19_18 >> 14u);
    let t21 = (t20 >> 14u) + c[2] + d[2] + a[3] * b[18] + a[4] * b[17] + a[5] * b[16] + a[6] * b[15] +
        a[7] * b[14] + a[8] * b[13] + a[9] * b[12] + a[10] * b[11] + a[11] * b[10] + a[12] * b[9] +
        a[13] * b[8] + a[14] * b[7] + a[15] * b[6] + a[16] * b[5] + a[17] * b[4] + a[18] * b[3];
    let t22 = (t21 >> 14u) + c[3] + d[3] + a[4] * b[18] + a[5] * b[17] + a[6] * b[16] + a[7] * b[15] +
        a[8] * b[14] + a[9] * b[13] + a[10] * b[12] + a[11] * b[11] + a[12] * b[10] + a[13] * b[9] +
        a[14] * b[8] + a[15] * b[7] + a[16] * b[6] + a[17] * b[5] + a[18] * b[4];
    let t23 = (t22 >> 14u) + c[4] + d[4] + a[5] * b[18] + a[6] * b[17] + a[7] * b[16] + a[8] * b[15] +
        a[9] * b[14] + a[10] * b[13] + a[11] * b[12] + a[12] * b[11] + a[13] * b[10] + a[14] * b[9] +
        a[15] * b[8] + a[16] * b[7] + a[17] * b[6] + a[18] * b[5];
    let t24 = (t23 >> 14u) + c[5] + d[5] + a[6] * b[18] + a[7] * b[17] + a[8] * b[16] + a[9] * b[15] +
        a[10] * b[14] + a[11] * b[13] + a[12] * b[12] + a[13] * b[11] + a[14] * b[10] + a[15] * b[9] +
        a[16] * b[8] + a[17] * b[7] + a[18] * b[6];
    let t25 = (t24 >> 14u) + c[6] + d[6] + a[7] * b[18] + a[8] * b[17] + a[9] * b[16] + a[10] * b[15] +
        a[11] * b[14] + a[12] * b[13] + a[13] * b[12] + a[14] * b[11] + a[15] * b[10] + a[16] * b[9] +
        a[17] * b[8] + a[18] * b[7];
    let t26 = (t25 >> 14u) + c[7] + d[7] + a[8] * b[18] + a[9] * b[17] + a[10] * b[16] + a[11] * b[15] +
        a[12] * b[14] + a[13] * b[13] + a[14] * b[12] + a[15] * b[11] + a[16] * b[10] + a[17] * b[9] +
        a[18] * b[8];
    let t27 = (t26 >> 14u) + c[8] + d[8] + a[9] * b[18] + a[10] * b[17] + a[11] * b[16] + a[12] * b[15] +
        a[13] * b[14] + a[14] * b[13] + a[15] * b[12] + a[16] * b[11] + a[17] * b[10] + a[18] * b[9];
    let t28 = (t27 >> 14u) + c[9] + d[9] + a[10] * b[18] + a[11] * b[17] + a[12] * b[16] + a[13] * b[15] +
        a[14] * b[14] + a[15] * b[13] + a[16] * b[12] + a[17] * b[11] + a[18] * b[10];
    let t29 = (t28 >> 14u) + c[10] + d[10] + a[11] * b[18] + a[12] * b[17] + a[13] * b[16] + a[14] * b[15] +
        a[15] * b[14] + a[16] * b[13] + a[17] * b[12] + a[18] * b[11];
    let t30 = (t29 >> 14u) + c[11] + d[11] + a[12] * b[18] + a[13] * b[17] + a[14] * b[16] + a[15] * b[15] +
        a[16] * b[14] + a[17] * b[13] + a[18] * b[12];
    let t31 = (t30 >> 14u) + c[12] + d[12] + a[13] * b[18] + a[14] * b[17] + a[15] * b[16] + a[16] * b[15] +
        a[17] * b[14] + a[18] * b[13];
    let t32 = (t31 >> 14u) + c[13] + d[13] + a[14] * b[18] + a[15] * b[17] + a[16] * b[16] + a[17] * b[15] +
        a[18] * b[14];
    let t33 = (t32 >> 14u) + c[14] + d[14] + a[15] * b[18] + a[16] * b[17] + a[17] * b[16] + a[18] * b[15];
    let t34 = (t33 >> 14u) + c[15] + d[15] + a[16] * b[18] + a[17] * b[17] + a[18] * b[16];
    let t35 = (t34 >> 14u) + c[16] + d[16] + a[17] * b[18] + a[18] * b[17];
    let t36 = (t35 >> 14u) + c[17] + d[17] + a[18] * b[18];
    let t37 = (t36 >> 14u) + c[18] + d[18];
    return array<u32, 38>((t0 & MASK), (t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK),
        (t6 & MASK), (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK),
        (t13 & MASK), (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK),
        (t20 & MASK), (t21 & MASK), (t22 & MASK), (t23 & MASK), (t24 & MASK), (t25 & MASK), (t26 & MASK),
        (t27 & MASK), (t28 & MASK), (t29 & MASK), (t30 & MASK), (t31 & MASK), (t32 & MASK), (t33 & MASK),
        (t34 & MASK), (t35 & MASK), (t36 & MASK), (t37 & MASK));
}

// a * R.
fn as_product(a: Number) -> Product {
    return array<u32, 38>(0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, 0u, a[0],
        a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15],
        a[16], a[17], a[18]);
}

// The id that a stands for, over p, in units of 2^-28. It is too high by up to 64 units, modulo 1.
fn fraction(a: Product) -> u32 {
    let t0_32 = a[0] * 10555u + a[1] * 5479u + a[2] * 11031u + a[3] * 14152u + a[4] * 3325u + a[5] * 9777u +
        a[6] * 13920u + a[7] * 2739u + a[8] * 7854u + a[9] * 10013u + a[10] * 11125u + a[11] * 13996u +
        a[12] * 8957u + a[13] * 223u + a[14] * 1621u + a[15] * 15794u + a[16] * 5049u + a[17] * 11047u +
        a[18] * 4064u + a[19] * 12061u + a[20] * 864u + a[21] * 13339u + a[22] * 2958u + a[23] * 6808u +
        a[24] * 2598u + a[25] * 4194u + a[26] * 3653u + a[27] * 9606u + a[28] * 8594u + a[29] * 13510u +
        a[30] * 9286u + a[31] * 13250u;
    let t0 = (t0_32 & MASK) + a[32] * 14461u + a[33] * 6462u + a[34] * 16383u + a[35] * 16383u + a[36] * 0u +
        a[37] * 0u;
    let t1_33 = (t0 >> 14u) + 64u + a[0] * 14435u + a[1] * 10555u + a[2] * 5479u + a[3] * 11031u +
        a[4] * 14152u + a[5] * 3325u + a[6] * 9777u + a[7] * 13920u + a[8] * 2739u + a[9] * 7854u +
        a[10] * 10013u + a[11] * 11125u + a[12] * 13996u + a[13] * 8957u + a[14] * 223u + a[15] * 1621u +
        a[16] * 15794u + a[17] * 5049u + a[18] * 11047u + a[19] * 4064u + a[20] * 12061u + a[21] * 864u +
        a[22] * 13339u + a[23] * 2958u + a[24] * 6808u + a[25] * 2598u + a[26] * 4194u + a[27] * 3653u +
        a[28] * 9606u + a[29] * 8594u + a[30] * 13510u;
    let t1 = (t1_33 & MASK) + a[31] * 9286u + a[32] * 13250u + a[33] * 14461u + a[34] * 6462u +
        a[35] * 16383u + a[36] * 16383u + a[37] * 0u + (t0_32 >> 14u);
    let t2_32 = (t1 >> 14u) + a[0] * 9146u + a[1] * 14435u + a[2] * 10555u + a[3] * 5479u + a[4] * 11031u +
        a[5] * 14152u + a[6] * 3325u + a[7] * 9777u + a[8] * 13920u + a[9] * 2739u + a[10] * 7854u +
        a[11] * 10013u + a[12] * 11125u + a[13] * 13996u + a[14] * 8957u + a[15] * 223u + a[16] * 1621u +
        a[17] * 15794u + a[18] * 5049u + a[19] * 11047u + a[20] * 4064u + a[21] * 12061u + a[22] * 864u +
        a[23] * 13339u + a[24] * 2958u + a[25] * 6808u + a[26] * 2598u + a[27] * 4194u + a[28] * 3653u +
        a[29] * 9606u + a[30] * 8594u;
    let t2 = (t2_32 & MASK) + a[31] * 13510u + a[32] * 9286u + a[33] * 13250u + a[34] * 14461u +
        a[35] * 6462u + a[36] * 16383u + a[37] * 16383u + (t1_33 >> 14u);
    return u32(((t1 & MASK) << 0u) + ((t2 & MASK) << 14u));
}

// k * a + c modulo p, at most c + 20p, for k =
// 7626475329478847982857743246276194948757851985510858890691733676098590062311.
fn multiply_fixed0_add(a: Number, c: Number) -> Number {
    let t0 = a[0] * 10676u + a[1] * 5844u + a[2] * 9661u + a[3] * 8944u + a[4] * 4147u + a[5] * 9283u +
        a[6] * 14301u + a[7] * 9222u + a[8] * 5856u + a[9] * 8094u + a[10] * 5846u + a[11] * 12059u +
        a[12] * 9591u + a[13] * 15204u + a[14] * 6232u + a[15] * 7171u + a[16] * 13017u + a[17] * 968u +
        a[18] * 4104u;
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + c[0] + a[0] * 14054u + a[1] * 10675u + a[2] * 5843u + a[3] * 9660u +
        a[4] * 8943u + a[5] * 4146u + a[6] * 9282u + a[7] * 14300u + a[8] * 9221u + a[9] * 5855u +
        a[10] * 8093u + a[11] * 5845u + a[12] * 12058u + a[13] * 9590u + a[14] * 15203u + a[15] * 6231u +
        a[16] * 7170u + a[17] * 13016u + a[18] * 967u + 1u;
    let t2 = (t1 >> 14u) + c[1] + a[0] * 16026u + a[1] * 2322u + a[2] * 10294u + a[3] * 8163u +
        a[4] * 7497u + a[5] * 6764u + a[6] * 9365u + a[7] * 6076u + a[8] * 14588u + a[9] * 6631u +
        a[10] * 7049u + a[11] * 6722u + a[12] * 11806u + a[13] * 4278u + a[14] * 15134u + a[15] * 11040u +
        a[16] * 3262u + a[17] * 4666u + a[18] * 11472u + m0 * 6463u;
    let t3 = (t2 >> 14u) + c[2] + a[0] * 5097u + a[1] * 13281u + a[2] * 1023u + a[3] * 11247u +
        a[4] * 7663u + a[5] * 12047u + a[6] * 13855u + a[7] * 122u + a[8] * 13027u + a[9] * 11356u +
        a[10] * 40u + a[11] * 15630u + a[12] * 8933u + a[13] * 3105u + a[14] * 9225u + a[15] * 611u +
        a[16] * 12773u + a[17] * 3493u + a[18] * 4918u + m0 * 14461u;
    let t4 = (t3 >> 14u) + c[3] + a[0] * 9334u + a[1] * 15630u + a[2] * 2602u + a[3] * 16168u +
        a[4] * 8727u + a[5] * 13820u + a[6] * 13239u + a[7] * 12544u + a[8] * 14541u + a[9] * 6824u +
        a[10] * 14345u + a[11] * 4175u + a[12] * 6855u + a[13] * 3584u + a[14] * 8232u + a[15] * 3087u +
        a[16] * 11922u + a[17] * 534u + a[18] * 7526u + m0 * 4419u;
    let t5 = (t4 >> 14u) + c[4] + a[0] * 6169u + a[1] * 2562u + a[2] * 8243u + a[3] * 11314u + a[4] * 6121u +
        a[5] * 1121u + a[6] * 14916u + a[7] * 5815u + a[8] * 7079u + a[9] * 15309u + a[10] * 3001u +
        a[11] * 3312u + a[12] * 8277u + a[13] * 3921u + a[14] * 11773u + a[15] * 16313u + a[16] * 11764u +
        a[17] * 9188u + a[18] * 821u + m0 * 9666u;
    let t6 = (t5 >> 14u) + c[5] + a[0] * 1866u + a[1] * 7723u + a[2] * 16115u + a[3] * 1629u + a[4] * 992u +
        a[5] * 4381u + a[6] * 7523u + a[7] * 9061u + a[8] * 14356u + a[9] * 16182u + a[10] * 4374u +
        a[11] * 1051u + a[12] * 11605u + a[13] * 3881u + a[14] * 7475u + a[15] * 9106u + a[16] * 12377u +
        a[17] * 3205u + a[18] * 13423u + m0 * 1947u;
    let t7 = (t6 >> 14u) + c[6] + a[0] * 1694u + a[1] * 9549u + a[2] * 5205u + a[3] * 4191u + a[4] * 12869u +
        a[5] * 15178u + a[6] * 4015u + a[7] * 15996u + a[8] * 14913u + a[9] * 14678u + a[10] * 4446u +
        a[11] * 15610u + a[12] * 6481u + a[13] * 465u + a[14] * 12450u + a[15] * 16162u + a[16] * 8004u +
        a[17] * 15681u + a[18] * 14177u + m0 * 14866u;
    let t8 = (t7 >> 14u) + c[7] + a[0] * 6403u + a[1] * 3454u + a[2] * 6688u + a[3] * 12231u + a[4] * 5928u +
        a[5] * 2674u + a[6] * 7407u + a[7] * 4990u + a[8] * 10187u + a[9] * 6489u + a[10] * 4255u +
        a[11] * 7274u + a[12] * 13211u + a[13] * 2575u + a[14] * 14173u + a[15] * 7315u + a[16] * 15470u +
        a[17] * 10616u + a[18] * 850u + m0 * 10291u;
    let t9 = (t8 >> 14u) + c[8] + a[0] * 6290u + a[1] * 11062u + a[2] * 13219u + a[3] * 3230u +
        a[4] * 15324u + a[5] * 5912u + a[6] * 4730u + a[7] * 9236u + a[8] * 14121u + a[9] * 1292u +
        a[10] * 11894u + a[11] * 6462u + a[12] * 7339u + a[13] * 15878u + a[14] * 4357u + a[15] * 13598u +
        a[16] * 6052u + a[17] * 5434u + a[18] * 5879u + m0 * 8564u;
    let t10 = (t9 >> 14u) + c[9] + a[0] * 9292u + a[1] * 624u + a[2] * 11772u + a[3] * 546u + a[4] * 4048u +
        a[5] * 11995u + a[6] * 8184u + a[7] * 2136u + a[8] * 12020u + a[9] * 3634u + a[10] * 7957u +
        a[11] * 2776u + a[12] * 1570u + a[13] * 6518u + a[14] * 10371u + a[15] * 4724u + a[16] * 12811u +
        a[17] * 1938u + a[18] * 3279u + m0 * 6165u;
    let t11 = (t10 >> 14u) + c[10] + a[0] * 10672u + a[1] * 7502u + a[2] * 1966u + a[3] * 10509u +
        a[4] * 1797u + a[5] * 13888u + a[6] * 12011u + a[7] * 10033u + a[8] * 9438u + a[9] * 11141u +
        a[10] * 8820u + a[11] * 2202u + a[12] * 5692u + a[13] * 14054u + a[14] * 14730u + a[15] * 9176u +
        a[16] * 14881u + a[17] * 8290u + a[18] * 8837u + m0 * 11680u;
    let t12 = (t11 >> 14u) + c[11] + a[0] * 15473u + a[1] * 13178u + a[2] * 1670u + a[3] * 7590u +
        a[4] * 5304u + a[5] * 10573u + a[6] * 3844u + a[7] * 12439u + a[8] * 13375u + a[9] * 13150u +
        a[10] * 5594u + a[11] * 14512u + a[12] * 16066u + a[13] * 5350u + a[14] * 10840u + a[15] * 7345u +
        a[16] * 7924u + a[17] * 5147u + a[18] * 4183u + m0 * 4165u;
    let t13 = (t12 >> 14u) + c[12] + a[0] * 2920u + a[1] * 14925u + a[2] * 9706u + a[3] * 5138u +
        a[4] * 8274u + a[5] * 7821u + a[6] * 3705u + a[7] * 5421u + a[8] * 258u + a[9] * 10721u +
        a[10] * 16125u + a[11] * 14921u + a[12] * 2439u + a[13] * 2170u + a[14] * 41u + a[15] * 12757u +
        a[16] * 18u + a[17] * 4717u + a[18] * 3825u + m0 * 9953u;
    let t14 = (t13 >> 14u) + c[13] + a[0] * 14831u + a[1] * 10253u + a[2] * 10195u + a[3] * 14882u +
        a[4] * 1390u + a[5] * 9726u + a[6] * 15190u + a[7] * 8582u + a[8] * 10738u + a[9] * 14482u +
        a[10] * 14987u + a[11] * 4335u + a[12] * 2841u + a[13] * 9603u + a[14] * 4371u + a[15] * 12370u +
        a[16] * 6538u + a[17] * 13069u + a[18] * 9561u + m0 * 6658u;
    let t15 = (t14 >> 14u) + c[14] + a[0] * 8856u + a[1] * 4131u + a[2] * 10621u + a[3] * 15171u +
        a[4] * 7641u + a[5] * 9740u + a[6] * 4171u + a[7] * 12735u + a[8] * 6991u + a[9] * 4016u +
        a[10] * 16223u + a[11] * 6066u + a[12] * 11643u + a[13] * 2793u + a[14] * 3973u + a[15] * 15190u +
        a[16] * 15206u + a[17] * 8304u + a[18] * 8686u + m0 * 14412u;
    let t16 = (t15 >> 14u) + c[15] + a[0] * 5798u + a[1] * 201u + a[2] * 7475u + a[3] * 16076u +
        a[4] * 4589u + a[5] * 5448u + a[6] * 5454u + a[7] * 5723u + a[8] * 15698u + a[9] * 14127u +
        a[10] * 2758u + a[11] * 9353u + a[12] * 12632u + a[13] * 5109u + a[14] * 3895u + a[15] * 4914u +
        a[16] * 12902u + a[17] * 9597u + a[18] * 2510u + m0 * 3698u;
    let t17 = (t16 >> 14u) + c[16] + a[0] * 15495u + a[1] * 3951u + a[2] * 6120u + a[3] * 4243u +
        a[4] * 5093u + a[5] * 6301u + a[6] * 5279u + a[7] * 15459u + a[8] * 8690u + a[9] * 15488u +
        a[10] * 13082u + a[11] * 4161u + a[12] * 3570u + a[13] * 14322u + a[14] * 11481u + a[15] * 10186u +
        a[16] * 13859u + a[17] * 4374u + a[18] * 14129u + m0 * 401u;
    let t18 = (t17 >> 14u) + c[17] + a[0] * 1u + a[1] * 1u + a[2] * 1u + a[3] * 2u + a[4] * 1u + a[5] * 0u +
        a[6] * 1u + a[7] * 1u + a[8] * 1u + a[9] * 1u + a[10] * 0u + a[11] * 1u + a[12] * 0u + a[13] * 1u +
        a[14] * 1u + a[15] * 0u + a[16] * 2u + a[17] * 2u + a[18] * 1u + m0 * 3u;
    let t19 = (t18 >> 14u) + c[18];
    return array<u32, 19>((t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK), (t6 & MASK),
        (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK), (t13 & MASK),
        (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK));
}

// k * a + c modulo p, at most c + 20p, for k =
// 5498568565063849786384470689962419967523752476452646391422913716315471115275.
fn multiply_fixed1_add(a: Number, c: Number) -> Number {
    let t0 = a[0] * 12269u + a[1] * 2591u + a[2] * 2134u + a[3] * 8231u + a[4] * 2618u + a[5] * 6955u +
        a[6] * 14422u + a[7] * 12727u + a[8] * 13996u + a[9] * 10876u + a[10] * 10202u + a[11] * 8663u +
        a[12] * 11421u + a[13] * 2304u + a[14] * 8156u + a[15] * 5548u + a[16] * 10861u + a[17] * 7927u +
        a[18] * 6822u;
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + c[0] + a[0] * 13322u + a[1] * 12268u + a[2] * 2590u + a[3] * 2133u +
        a[4] * 8230u + a[5] * 2617u + a[6] * 6954u + a[7] * 14421u + a[8] * 12726u + a[9] * 13995u +
        a[10] * 10875u + a[11] * 10201u + a[12] * 8662u + a[13] * 11420u + a[14] * 2303u + a[15] * 8155u +
        a[16] * 5547u + a[17] * 10860u + a[18] * 7926u + 1u;
    let t2 = (t1 >> 14u) + c[1] + a[0] * 444u + a[1] * 14507u + a[2] * 8982u + a[3] * 695u + a[4] * 13979u +
        a[5] * 699u + a[6] * 3427u + a[7] * 13875u + a[8] * 14505u + a[9] * 570u + a[10] * 3921u +
        a[11] * 15716u + a[12] * 14204u + a[13] * 6358u + a[14] * 16320u + a[15] * 10835u + a[16] * 13742u +
        a[17] * 4980u + a[18] * 12102u + m0 * 6463u;
    let t3 = (t2 >> 14u) + c[2] + a[0] * 1373u + a[1] * 9630u + a[2] * 1204u + a[3] * 4497u + a[4] * 7122u +
        a[5] * 5139u + a[6] * 4531u + a[7] * 5659u + a[8] * 1153u + a[9] * 3769u + a[10] * 7718u +
        a[11] * 4454u + a[12] * 5735u + a[13] * 1738u + a[14] * 14996u + a[15] * 9225u + a[16] * 12553u +
        a[17] * 3905u + a[18] * 6086u + m0 * 14461u;
    let t4 = (t3 >> 14u) + c[3] + a[0] * 5285u + a[1] * 2795u + a[2] * 6399u + a[3] * 10701u +
        a[4] * 10568u + a[5] * 12945u + a[6] * 465u + a[7] * 12028u + a[8] * 2276u + a[9] * 3064u +
        a[10] * 8566u + a[11] * 9676u + a[12] * 6753u + a[13] * 220u + a[14] * 7423u + a[15] * 11580u +
        a[16] * 10373u + a[17] * 5510u + a[18] * 11707u + m0 * 4419u;
    let t5 = (t4 >> 14u) + c[4] + a[0] * 4844u + a[1] * 11418u + a[2] * 15123u + a[3] * 4341u +
        a[4] * 15679u + a[5] * 11502u + a[6] * 4012u + a[7] * 7588u + a[8] * 14032u + a[9] * 8462u +
        a[10] * 15016u + a[11] * 4417u + a[12] * 8331u + a[13] * 7563u + a[14] * 10472u + a[15] * 6636u +
        a[16] * 3844u + a[17] * 2506u + a[18] * 15166u + m0 * 9666u;
    let t6 = (t5 >> 14u) + c[5] + a[0] * 11377u + a[1] * 11495u + a[2] * 12756u + a[3] * 12518u +
        a[4] * 14425u + a[5] * 1933u + a[6] * 7803u + a[7] * 8715u + a[8] * 9799u + a[9] * 1842u +
        a[10] * 10700u + a[11] * 1802u + a[12] * 5088u + a[13] * 13080u + a[14] * 6344u + a[15] * 8979u +
        a[16] * 14385u + a[17] * 15380u + a[18] * 8258u + m0 * 1947u;
    let t7 = (t6 >> 14u) + c[6] + a[0] * 15374u + a[1] * 8759u + a[2] * 14421u + a[3] * 1737u +
        a[4] * 1685u + a[5] * 6911u + a[6] * 14512u + a[7] * 4518u + a[8] * 12551u + a[9] * 14449u +
        a[10] * 13735u + a[11] * 15701u + a[12] * 14790u + a[13] * 12118u + a[14] * 1214u + a[15] * 4568u +
        a[16] * 3628u + a[17] * 6049u + a[18] * 13135u + m0 * 14866u;
    let t8 = (t7 >> 14u) + c[7] + a[0] * 11126u + a[1] * 10072u + a[2] * 2263u + a[3] * 6965u +
        a[4] * 12173u + a[5] * 1723u + a[6] * 15660u + a[7] * 11055u + a[8] * 3443u + a[9] * 13365u +
        a[10] * 8949u + a[11] * 12318u + a[12] * 5892u + a[13] * 4830u + a[14] * 2817u + a[15] * 3994u +
        a[16] * 14844u + a[17] * 13160u + a[18] * 13519u + m0 * 10291u;
    let t9 = (t8 >> 14u) + c[8] + a[0] * 5162u + a[1] * 7850u + a[2] * 8537u + a[3] * 3458u + a[4] * 5557u +
        a[5] * 13030u + a[6] * 7906u + a[7] * 4639u + a[8] * 5955u + a[9] * 15391u + a[10] * 3538u +
        a[11] * 7279u + a[12] * 6165u + a[13] * 2168u + a[14] * 2654u + a[15] * 11866u + a[16] * 2160u +
        a[17] * 1063u + a[18] * 5417u + m0 * 8564u;
    let t10 = (t9 >> 14u) + c[9] + a[0] * 3296u + a[1] * 13451u + a[2] * 159u + a[3] * 7142u +
        a[4] * 14376u + a[5] * 1275u + a[6] * 7666u + a[7] * 4974u + a[8] * 10587u + a[9] * 10287u +
        a[10] * 9314u + a[11] * 11441u + a[12] * 13102u + a[13] * 14421u + a[14] * 13495u + a[15] * 7001u +
        a[16] * 5636u + a[17] * 10607u + a[18] * 12351u + m0 * 6165u;
    let t11 = (t10 >> 14u) + c[10] + a[0] * 1991u + a[1] * 16121u + a[2] * 13145u + a[3] * 10243u +
        a[4] * 7657u + a[5] * 13356u + a[6] * 5593u + a[7] * 5618u + a[8] * 14187u + a[9] * 15042u +
        a[10] * 6489u + a[11] * 2664u + a[12] * 8325u + a[13] * 15995u + a[14] * 444u + a[15] * 11337u +
        a[16] * 91u + a[17] * 3829u + a[18] * 12576u + m0 * 11680u;
    let t12 = (t11 >> 14u) + c[11] + a[0] * 9108u + a[1] * 3000u + a[2] * 13944u + a[3] * 14119u +
        a[4] * 9039u + a[5] * 1598u + a[6] * 15843u + a[7] * 8701u + a[8] * 2983u + a[9] * 7040u +
        a[10] * 1869u + a[11] * 4812u + a[12] * 4839u + a[13] * 9807u + a[14] * 15838u + a[15] * 15083u +
        a[16] * 7241u + a[17] * 12641u + a[18] * 786u + m0 * 4165u;
    let t13 = (t12 >> 14u) + c[12] + a[0] * 4842u + a[1] * 5408u + a[2] * 5415u + a[3] * 15014u +
        a[4] * 629u + a[5] * 7357u + a[6] * 3041u + a[7] * 5656u + a[8] * 13514u + a[9] * 1323u +
        a[10] * 14327u + a[11] * 10137u + a[12] * 4571u + a[13] * 11755u + a[14] * 1663u + a[15] * 1862u +
        a[16] * 11580u + a[17] * 13561u + a[18] * 14280u + m0 * 9953u;
    let t14 = (t13 >> 14u) + c[13] + a[0] * 8219u + a[1] * 11373u + a[2] * 16379u + a[3] * 14364u +
        a[4] * 4720u + a[5] * 107u + a[6] * 1217u + a[7] * 15522u + a[8] * 13765u + a[9] * 5296u +
        a[10] * 10803u + a[11] * 16210u + a[12] * 9996u + a[13] * 625u + a[14] * 12829u + a[15] * 4129u +
        a[16] * 8453u + a[17] * 11544u + a[18] * 12180u + m0 * 6658u;
    let t15 = (t14 >> 14u) + c[14] + a[0] * 6599u + a[1] * 4969u + a[2] * 8021u + a[3] * 1693u +
        a[4] * 7034u + a[5] * 15420u + a[6] * 1750u + a[7] * 2374u + a[8] * 5095u + a[9] * 10711u +
        a[10] * 3991u + a[11] * 12741u + a[12] * 3597u + a[13] * 15538u + a[14] * 2737u + a[15] * 12281u +
        a[16] * 14264u + a[17] * 3308u + a[18] * 5938u + m0 * 14412u;
    let t16 = (t15 >> 14u) + c[15] + a[0] * 6647u + a[1] * 7728u + a[2] * 3262u + a[3] * 14000u +
        a[4] * 4388u + a[5] * 11833u + a[6] * 16330u + a[7] * 8131u + a[8] * 426u + a[9] * 13362u +
        a[10] * 16301u + a[11] * 2253u + a[12] * 5282u + a[13] * 8107u + a[14] * 6244u + a[15] * 13325u +
        a[16] * 14216u + a[17] * 9895u + a[18] * 7677u + m0 * 3698u;
    let t17 = (t16 >> 14u) + c[16] + a[0] * 8951u + a[1] * 10332u + a[2] * 8277u + a[3] * 8868u +
        a[4] * 12134u + a[5] * 5934u + a[6] * 11060u + a[7] * 7223u + a[8] * 276u + a[9] * 2314u +
        a[10] * 6968u + a[11] * 15013u + a[12] * 9818u + a[13] * 8503u + a[14] * 6u + a[15] * 321u +
        a[16] * 9195u + a[17] * 12538u + a[18] * 7230u + m0 * 401u;
    let t18 = (t17 >> 14u) + c[17] + a[0] * 2u + a[1] * 2u + a[2] * 1u + a[3] * 2u + a[4] * 1u + a[5] * 0u +
        a[6] * 0u + a[7] * 0u + a[8] * 1u + a[9] * 1u + a[10] * 1u + a[11] * 0u + a[12] * 2u + a[13] * 1u +
        a[14] * 2u + a[15] * 1u + a[16] * 1u + a[17] * 1u + a[18] * 2u + m0 * 3u;
    let t19 = (t18 >> 14u) + c[18];
    return array<u32, 19>((t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK), (t6 & MASK),
        (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK), (t13 & MASK),
        (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK));
}

// k * a + c modulo p, at most c + 20p, for k =
// 148936322117705719734052984176402258788283488576388928671173547788498414613.
fn multiply_fixed2_add(a: Number, c: Number) -> Number {
    let t0 = a[0] * 16273u + a[1] * 8467u + a[2] * 4019u + a[3] * 13851u + a[4] * 13336u + a[5] * 7682u +
        a[6] * 649u + a[7] * 1712u + a[8] * 7265u + a[9] * 11742u + a[10] * 4705u + a[11] * 5316u +
        a[12] * 4378u + a[13] * 13496u + a[14] * 486u + a[15] * 7058u + a[16] * 6628u + a[17] * 8954u +
        a[18] * 3020u;
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + c[0] + a[0] * 11284u + a[1] * 16272u + a[2] * 8466u + a[3] * 4018u +
        a[4] * 13850u + a[5] * 13335u + a[6] * 7681u + a[7] * 648u + a[8] * 1711u + a[9] * 7264u +
        a[10] * 11741u + a[11] * 4704u + a[12] * 5315u + a[13] * 4377u + a[14] * 13495u + a[15] * 485u +
        a[16] * 7057u + a[17] * 6627u + a[18] * 8953u + 1u;
    let t2 = (t1 >> 14u) + c[1] + a[0] * 7713u + a[1] * 10945u + a[2] * 6045u + a[3] * 5303u +
        a[4] * 14746u + a[5] * 2712u + a[6] * 13518u + a[7] * 13137u + a[8] * 14183u + a[9] * 15953u +
        a[10] * 6975u + a[11] * 11801u + a[12] * 4550u + a[13] * 1547u + a[14] * 16051u + a[15] * 16293u +
        a[16] * 9473u + a[17] * 8471u + a[18] * 11543u + m0 * 6463u;
    let t3 = (t2 >> 14u) + c[2] + a[0] * 4514u + a[1] * 8245u + a[2] * 10779u + a[3] * 9957u +
        a[4] * 16316u + a[5] * 812u + a[6] * 10046u + a[7] * 8738u + a[8] * 14496u + a[9] * 9637u +
        a[10] * 7599u + a[11] * 3557u + a[12] * 9547u + a[13] * 2859u + a[14] * 10969u + a[15] * 5790u +
        a[16] * 13552u + a[17] * 7584u + a[18] * 12059u + m0 * 14461u;
    let t4 = (t3 >> 14u) + c[3] + a[0] * 1328u + a[1] * 8527u + a[2] * 13420u + a[3] * 5488u + a[4] * 5802u +
        a[5] * 7746u + a[6] * 4038u + a[7] * 9400u + a[8] * 8468u + a[9] * 10169u + a[10] * 15812u +
        a[11] * 10962u + a[12] * 6222u + a[13] * 8062u + a[14] * 6540u + a[15] * 13288u + a[16] * 8103u +
        a[17] * 7360u + a[18] * 4592u + m0 * 4419u;
    let t5 = (t4 >> 14u) + c[4] + a[0] * 564u + a[1] * 3134u + a[2] * 6381u + a[3] * 6455u + a[4] * 1130u +
        a[5] * 5379u + a[6] * 1663u + a[7] * 432u + a[8] * 8606u + a[9] * 13420u + a[10] * 3564u +
        a[11] * 674u + a[12] * 5599u + a[13] * 8371u + a[14] * 15625u + a[15] * 3676u + a[16] * 15464u +
        a[17] * 15175u + a[18] * 15171u + m0 * 9666u;
    let t6 = (t5 >> 14u) + c[5] + a[0] * 239u + a[1] * 15222u + a[2] * 5664u + a[3] * 4720u + a[4] * 1209u +
        a[5] * 10642u + a[6] * 14515u + a[7] * 319u + a[8] * 615u + a[9] * 11861u + a[10] * 8509u +
        a[11] * 8983u + a[12] * 14261u + a[13] * 671u + a[14] * 11345u + a[15] * 5873u + a[16] * 8428u +
        a[17] * 11942u + a[18] * 5374u + m0 * 1947u;
    let t7 = (t6 >> 14u) + c[6] + a[0] * 2099u + a[1] * 7831u + a[2] * 7758u + a[3] * 217u + a[4] * 10934u +
        a[5] * 4306u + a[6] * 6629u + a[7] * 2627u + a[8] * 13781u + a[9] * 1499u + a[10] * 11707u +
        a[11] * 14817u + a[12] * 13655u + a[13] * 6990u + a[14] * 14697u + a[15] * 11329u + a[16] * 3185u +
        a[17] * 14093u + a[18] * 13514u + m0 * 14866u;
    let t8 = (t7 >> 14u) + c[7] + a[0] * 12013u + a[1] * 15084u + a[2] * 2925u + a[3] * 5301u +
        a[4] * 5843u + a[5] * 5700u + a[6] * 600u + a[7] * 15093u + a[8] * 14659u + a[9] * 14491u +
        a[10] * 11721u + a[11] * 2444u + a[12] * 1921u + a[13] * 11203u + a[14] * 13254u + a[15] * 9841u +
        a[16] * 4633u + a[17] * 14825u + a[18] * 339u + m0 * 10291u;
    let t9 = (t8 >> 14u) + c[8] + a[0] * 12429u + a[1] * 2843u + a[2] * 3249u + a[3] * 1138u + a[4] * 26u +
        a[5] * 7265u + a[6] * 16060u + a[7] * 5655u + a[8] * 392u + a[9] * 5239u + a[10] * 12518u +
        a[11] * 16241u + a[12] * 1503u + a[13] * 7115u + a[14] * 1784u + a[15] * 11532u + a[16] * 11729u +
        a[17] * 4901u + a[18] * 15759u + m0 * 8564u;
    let t10 = (t9 >> 14u) + c[9] + a[0] * 11533u + a[1] * 7922u + a[2] * 907u + a[3] * 16316u +
        a[4] * 1073u + a[5] * 5247u + a[6] * 2428u + a[7] * 11574u + a[8] * 12142u + a[9] * 2884u +
        a[10] * 5779u + a[11] * 11872u + a[12] * 15887u + a[13] * 4881u + a[14] * 13107u + a[15] * 9959u +
        a[16] * 6356u + a[17] * 11559u + a[18] * 3991u + m0 * 6165u;
    let t11 = (t10 >> 14u) + c[10] + a[0] * 15112u + a[1] * 9290u + a[2] * 5029u + a[3] * 4017u +
        a[4] * 577u + a[5] * 4774u + a[6] * 10238u + a[7] * 4587u + a[8] * 10606u + a[9] * 6491u +
        a[10] * 953u + a[11] * 13518u + a[12] * 7930u + a[13] * 1232u + a[14] * 6514u + a[15] * 2749u +
        a[16] * 6928u + a[17] * 7208u + a[18] * 5378u + m0 * 11680u;
    let t12 = (t11 >> 14u) + c[11] + a[0] * 2137u + a[1] * 16155u + a[2] * 11546u + a[3] * 4574u +
        a[4] * 4525u + a[5] * 8335u + a[6] * 9665u + a[7] * 3218u + a[8] * 11947u + a[9] * 6487u +
        a[10] * 15610u + a[11] * 15802u + a[12] * 3937u + a[13] * 3208u + a[14] * 15240u + a[15] * 3540u +
        a[16] * 10758u + a[17] * 5057u + a[18] * 9453u + m0 * 4165u;
    let t13 = (t12 >> 14u) + c[12] + a[0] * 11193u + a[1] * 9263u + a[2] * 4390u + a[3] * 14929u +
        a[4] * 10223u + a[5] * 13514u + a[6] * 8535u + a[7] * 6111u + a[8] * 6852u + a[9] * 11821u +
        a[10] * 6910u + a[11] * 2623u + a[12] * 5544u + a[13] * 12859u + a[14] * 3043u + a[15] * 6551u +
        a[16] * 7559u + a[17] * 15455u + a[18] * 11463u + m0 * 9953u;
    let t14 = (t13 >> 14u) + c[13] + a[0] * 7081u + a[1] * 2325u + a[2] * 5182u + a[3] * 13657u +
        a[4] * 2885u + a[5] * 844u + a[6] * 16005u + a[7] * 11238u + a[8] * 5373u + a[9] * 14204u +
        a[10] * 4408u + a[11] * 4675u + a[12] * 13302u + a[13] * 10301u + a[14] * 11341u + a[15] * 230u +
        a[16] * 7736u + a[17] * 13785u + a[18] * 11328u + m0 * 6658u;
    let t15 = (t14 >> 14u) + c[14] + a[0] * 10288u + a[1] * 2236u + a[2] * 1688u + a[3] * 2108u +
        a[4] * 10147u + a[5] * 5645u + a[6] * 8957u + a[7] * 9082u + a[8] * 568u + a[9] * 15238u +
        a[10] * 4542u + a[11] * 2518u + a[12] * 747u + a[13] * 5632u + a[14] * 12104u + a[15] * 15575u +
        a[16] * 281u + a[17] * 9380u + a[18] * 306u + m0 * 14412u;
    let t16 = (t15 >> 14u) + c[15] + a[0] * 2638u + a[1] * 4466u + a[2] * 9717u + a[3] * 4074u +
        a[4] * 115u + a[5] * 672u + a[6] * 16125u + a[7] * 2803u + a[8] * 13655u + a[9] * 800u +
        a[10] * 4247u + a[11] * 8958u + a[12] * 10793u + a[13] * 751u + a[14] * 3019u + a[15] * 4672u +
        a[16] * 6873u + a[17] * 9957u + a[18] * 8081u + m0 * 3698u;
    let t17 = (t16 >> 14u) + c[16] + a[0] * 7563u + a[1] * 4630u + a[2] * 7661u + a[3] * 9220u +
        a[4] * 9938u + a[5] * 14825u + a[6] * 11608u + a[7] * 11197u + a[8] * 14041u + a[9] * 2557u +
        a[10] * 709u + a[11] * 3544u + a[12] * 8737u + a[13] * 15317u + a[14] * 11824u + a[15] * 13124u +
        a[16] * 6090u + a[17] * 7653u + a[18] * 5544u + m0 * 401u;
    let t18 = (t17 >> 14u) + c[17] + a[0] * 1u + a[1] * 2u + a[2] * 0u + a[3] * 0u + a[4] * 1u + a[5] * 2u +
        a[6] * 2u + a[7] * 1u + a[8] * 0u + a[9] * 2u + a[10] * 2u + a[11] * 2u + a[12] * 0u + a[13] * 2u +
        a[14] * 1u + a[15] * 1u + a[16] * 1u + a[17] * 2u + a[18] * 2u + m0 * 3u;
    let t19 = (t18 >> 14u) + c[18];
    return array<u32, 19>((t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK), (t6 & MASK),
        (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK), (t13 & MASK),
        (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK));
}

// k * a + c modulo p, at most c + 20p, for k =
// 15456385653678559339152734484033356164266089951521103188900320352052358038155.
fn multiply_fixed3_add(a: Number, c: Number) -> Number {
    let t0 = a[0] * 4815u + a[1] * 7147u + a[2] * 9346u + a[3] * 2761u + a[4] * 15155u + a[5] * 6330u +
        a[6] * 3684u + a[7] * 14871u + a[8] * 12990u + a[9] * 14248u + a[10] * 13637u + a[11] * 10430u +
        a[12] * 9816u + a[13] * 13320u + a[14] * 1354u + a[15] * 15224u + a[16] * 12967u + a[17] * 1789u +
        a[18] * 173u;
    let m0 = (~t0 & MASK) + 1u;
    let t1 = (t0 >> 14u) + c[0] + a[0] * 650u + a[1] * 4814u + a[2] * 7146u + a[3] * 9345u + a[4] * 2760u +
        a[5] * 15154u + a[6] * 6329u + a[7] * 3683u + a[8] * 14870u + a[9] * 12989u + a[10] * 14247u +
        a[11] * 13636u + a[12] * 10429u + a[13] * 9815u + a[14] * 13319u + a[15] * 1353u + a[16] * 15223u +
        a[17] * 12966u + a[18] * 1788u + 1u;
    let t2 = (t1 >> 14u) + c[1] + a[0] * 10154u + a[1] * 5215u + a[2] * 204u + a[3] * 9313u + a[4] * 12558u +
        a[5] * 2702u + a[6] * 2510u + a[7] * 9058u + a[8] * 6437u + a[9] * 5230u + a[10] * 3000u +
        a[11] * 3177u + a[12] * 15596u + a[13] * 16053u + a[14] * 11661u + a[15] * 3727u + a[16] * 2914u +
        a[17] * 10426u + a[18] * 569u + m0 * 6463u;
    let t3 = (t2 >> 14u) + c[2] + a[0] * 6530u + a[1] * 9005u + a[2] * 3329u + a[3] * 10227u +
        a[4] * 12899u + a[5] * 9314u + a[6] * 7633u + a[7] * 11444u + a[8] * 13549u + a[9] * 739u +
        a[10] * 10980u + a[11] * 14162u + a[12] * 15170u + a[13] * 8219u + a[14] * 11438u + a[15] * 13660u +
        a[16] * 3286u + a[17] * 13934u + a[18] * 15417u + m0 * 14461u;
    let t4 = (t3 >> 14u) + c[3] + a[0] * 12894u + a[1] * 9002u + a[2] * 15087u + a[3] * 2467u +
        a[4] * 1295u + a[5] * 8807u + a[6] * 8388u + a[7] * 5022u + a[8] * 1722u + a[9] * 9864u +
        a[10] * 16249u + a[11] * 7702u + a[12] * 436u + a[13] * 5834u + a[14] * 14503u + a[15] * 12566u +
        a[16] * 585u + a[17] * 15290u + a[18] * 10448u + m0 * 4419u;
    let t5 = (t4 >> 14u) + c[4] + a[0] * 1472u + a[1] * 1976u + a[2] * 4163u + a[3] * 9702u + a[4] * 1022u +
        a[5] * 6507u + a[6] * 12493u + a[7] * 14234u + a[8] * 14855u + a[9] * 14794u + a[10] * 15084u +
        a[11] * 3887u + a[12] * 7643u + a[13] * 5258u + a[14] * 15111u + a[15] * 8286u + a[16] * 13067u +
        a[17] * 4001u + a[18] * 11967u + m0 * 9666u;
    let t6 = (t5 >> 14u) + c[5] + a[0] * 7104u + a[1] * 1216u + a[2] * 8246u + a[3] * 14225u + a[4] * 8178u +
        a[5] * 15216u + a[6] * 11954u + a[7] * 14909u + a[8] * 6865u + a[9] * 16338u + a[10] * 5948u +
        a[11] * 2622u + a[12] * 8020u + a[13] * 4003u + a[14] * 11188u + a[15] * 515u + a[16] * 5275u +
        a[17] * 14231u + a[18] * 3588u + m0 * 1947u;
    let t7 = (t6 >> 14u) + c[6] + a[0] * 11966u + a[1] * 3068u + a[2] * 1695u + a[3] * 9732u +
        a[4] * 11925u + a[5] * 15450u + a[6] * 8338u + a[7] * 14748u + a[8] * 5638u + a[9] * 5027u +
        a[10] * 8038u + a[11] * 15829u + a[12] * 10593u + a[13] * 5752u + a[14] * 11228u + a[15] * 2459u +
        a[16] * 9771u + a[17] * 7582u + a[18] * 11834u + m0 * 14866u;
    let t8 = (t7 >> 14u) + c[7] + a[0] * 12196u + a[1] * 5586u + a[2] * 2288u + a[3] * 9313u + a[4] * 9426u +
        a[5] * 2048u + a[6] * 3395u + a[7] * 1482u + a[8] * 14703u + a[9] * 9452u + a[10] * 11942u +
        a[11] * 6181u + a[12] * 2581u + a[13] * 15389u + a[14] * 16112u + a[15] * 168u + a[16] * 11459u +
        a[17] * 7895u + a[18] * 3744u + m0 * 10291u;
    let t9 = (t8 >> 14u) + c[8] + a[0] * 11081u + a[1] * 2678u + a[2] * 4469u + a[3] * 13206u +
        a[4] * 1913u + a[5] * 14959u + a[6] * 4647u + a[7] * 4857u + a[8] * 14734u + a[9] * 5201u +
        a[10] * 9842u + a[11] * 5154u + a[12] * 16360u + a[13] * 7728u + a[14] * 1731u + a[15] * 9848u +
        a[16] * 13041u + a[17] * 4247u + a[18] * 4724u + m0 * 8564u;
    let t10 = (t9 >> 14u) + c[9] + a[0] * 744u + a[1] * 10932u + a[2] * 10945u + a[3] * 12320u +
        a[4] * 5187u + a[5] * 10803u + a[6] * 11956u + a[7] * 15091u + a[8] * 1440u + a[9] * 1530u +
        a[10] * 9566u + a[11] * 480u + a[12] * 11248u + a[13] * 15950u + a[14] * 7826u + a[15] * 9533u +
        a[16] * 12080u + a[17] * 8165u + a[18] * 13742u + m0 * 6165u;
    let t11 = (t10 >> 14u) + c[10] + a[0] * 13783u + a[1] * 14132u + a[2] * 2971u + a[3] * 10586u +
        a[4] * 9522u + a[5] * 11195u + a[6] * 10760u + a[7] * 1498u + a[8] * 4790u + a[9] * 4989u +
        a[10] * 11792u + a[11] * 14686u + a[12] * 10040u + a[13] * 5231u + a[14] * 14454u + a[15] * 8157u +
        a[16] * 9111u + a[17] * 12508u + a[18] * 7472u + m0 * 11680u;
    let t12 = (t11 >> 14u) + c[11] + a[0] * 7255u + a[1] * 4724u + a[2] * 6821u + a[3] * 7640u +
        a[4] * 2733u + a[5] * 4948u + a[6] * 10577u + a[7] * 15877u + a[8] * 2461u + a[9] * 3339u +
        a[10] * 14191u + a[11] * 14513u + a[12] * 15563u + a[13] * 9432u + a[14] * 14214u + a[15] * 15507u +
        a[16] * 11612u + a[17] * 11555u + a[18] * 600u + m0 * 4165u;
    let t13 = (t12 >> 14u) + c[12] + a[0] * 9460u + a[1] * 16054u + a[2] * 11705u + a[3] * 7622u +
        a[4] * 13939u + a[5] * 6187u + a[6] * 1179u + a[7] * 8199u + a[8] * 1956u + a[9] * 8742u +
        a[10] * 6645u + a[11] * 13443u + a[12] * 13699u + a[13] * 9416u + a[14] * 14324u + a[15] * 2775u +
        a[16] * 2037u + a[17] * 4410u + a[18] * 8983u + m0 * 9953u;
    let t14 = (t13 >> 14u) + c[13] + a[0] * 3298u + a[1] * 9438u + a[2] * 11014u + a[3] * 3319u +
        a[4] * 16193u + a[5] * 13323u + a[6] * 16080u + a[7] * 2866u + a[8] * 2422u + a[9] * 482u +
        a[10] * 2091u + a[11] * 10576u + a[12] * 8605u + a[13] * 9806u + a[14] * 4017u + a[15] * 7204u +
        a[16] * 7690u + a[17] * 9549u + a[18] * 15900u + m0 * 6658u;
    let t15 = (t14 >> 14u) + c[14] + a[0] * 3741u + a[1] * 12284u + a[2] * 8266u + a[3] * 274u +
        a[4] * 1575u + a[5] * 13955u + a[6] * 1425u + a[7] * 829u + a[8] * 9783u + a[9] * 3058u +
        a[10] * 9730u + a[11] * 10015u + a[12] * 259u + a[13] * 3872u + a[14] * 4202u + a[15] * 13690u +
        a[16] * 10315u + a[17] * 12794u + a[18] * 5868u + m0 * 14412u;
    let t16 = (t15 >> 14u) + c[15] + a[0] * 8243u + a[1] * 14213u + a[2] * 13745u + a[3] * 15613u +
        a[4] * 9103u + a[5] * 4719u + a[6] * 11112u + a[7] * 8349u + a[8] * 13359u + a[9] * 6064u +
        a[10] * 315u + a[11] * 6696u + a[12] * 13246u + a[13] * 4620u + a[14] * 623u + a[15] * 6109u +
        a[16] * 6682u + a[17] * 10446u + a[18] * 15696u + m0 * 3698u;
    let t17 = (t16 >> 14u) + c[16] + a[0] * 11554u + a[1] * 4904u + a[2] * 8434u + a[3] * 3718u +
        a[4] * 14026u + a[5] * 5643u + a[6] * 4576u + a[7] * 10265u + a[8] * 6460u + a[9] * 8309u +
        a[10] * 1625u + a[11] * 3481u + a[12] * 9269u + a[13] * 12690u + a[14] * 3509u + a[15] * 10337u +
        a[16] * 11377u + a[17] * 16264u + a[18] * 10623u + m0 * 401u;
    let t18 = (t17 >> 14u) + c[17] + a[0] * 1u + a[1] * 1u + a[2] * 2u + a[3] * 0u + a[4] * 1u + a[5] * 2u +
        a[6] * 0u + a[7] * 0u + a[8] * 0u + a[9] * 0u + a[10] * 1u + a[11] * 1u + a[12] * 0u + a[13] * 2u +
        a[14] * 0u + a[15] * 0u + a[16] * 2u + a[17] * 2u + a[18] * 2u + m0 * 3u;
    let t19 = (t18 >> 14u) + c[18];
    return array<u32, 19>((t1 & MASK), (t2 & MASK), (t3 & MASK), (t4 & MASK), (t5 & MASK), (t6 & MASK),
        (t7 & MASK), (t8 & MASK), (t9 & MASK), (t10 & MASK), (t11 & MASK), (t12 & MASK), (t13 & MASK),
        (t14 & MASK), (t15 & MASK), (t16 & MASK), (t17 & MASK), (t18 & MASK), (t19 & MASK));
}
