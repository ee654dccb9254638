//! Known answers, which limbsmith computed with big integers.

const std = @import("std");
const Fe = @import("root.zig").Fe;
const expectEqual = std.testing.expectEqual;

const answers = [_][]const u8{
{{answers}}};

const Bytes = [Fe.encoded_length]u8;

/// Little-endian numbers. All but a, b and symbol are reduced.
const Row = extern struct {
    a: Bytes,
    b: Bytes,
    reduced: Bytes,
    sum: Bytes,
    difference: Bytes,
    negation: Bytes,
    product: Bytes,
    square: Bytes,
    inverse: Bytes,
    root: Bytes,
    wide: Bytes,
    symbol: Bytes,
    low_word: Bytes,
};

fn same(a: Bytes, b: Bytes) u1 {
    return @intFromBool(std.mem.eql(u8, &a, &b));
}

test "known answers" {
    for (answers) |text| {
        var column: [{{columns}}]Bytes = undefined;
        var numbers = std.mem.splitScalar(u8, text, ' ');
        for (&column) |*number| {
            _ = try std.fmt.hexToBytes(number, numbers.next().?);
        }
        const row: *const Row = @ptrCast(&column);
        const a = Fe.fromBytes(row.a).value;
        const b = Fe.fromBytes(row.b).value;
        try expectEqual(same(row.a, row.reduced), Fe.fromBytes(row.a).ok);
        try expectEqual(row.reduced, a.toBytes());
        try expectEqual(1, Fe.fromBytes(b.toBytes()).ok);
        //? from_bytes_be to_bytes_be
        try expectEqual(row.reduced, Fe.fromBytesBe(a.toBytesBe()).value.toBytes());
        try expectEqual(row.reduced[0], a.toBytesBe()[Fe.encoded_length - 1]);
        //? from_wide
        try expectEqual(row.wide, Fe.fromWide(row.a ++ row.b).toBytes());
        //? from_u64
        const word = std.mem.readVarInt(u64, row.a[0..@min(8, row.a.len)], .little);
        try expectEqual(row.low_word, Fe.fromU64(word).toBytes());
        //? add
        try expectEqual(row.sum, a.add(b).add(Fe.zero).toBytes());
        //? sub
        try expectEqual(row.difference, a.sub(b).toBytes());
        //? neg
        try expectEqual(row.negation, a.neg().toBytes());
        //? mul
        try expectEqual(row.product, a.mul(b).mul(Fe.one).toBytes());
        //? square
        try expectEqual(row.square, a.square().toBytes());
        //? select
        try expectEqual(row.reduced, Fe.select(a, b, 0).toBytes());
        try expectEqual(row.reduced, Fe.select(b, a, 1 << 63).toBytes());
        //? cswap
        var pair = [_]Fe{ a, b };
        Fe.cswap(&pair[0], &pair[1], 2);
        Fe.cswap(&pair[0], &pair[1], 0);
        try expectEqual(row.reduced, pair[1].toBytes());
        //? equal
        try expectEqual(same(row.root, row.reduced), a.equal(Fe.fromBytes(row.root).value));
        //? is_zero
        try expectEqual(@intFromBool(row.symbol[0] == 1), a.isZero());
        //? is_odd
        try expectEqual(row.reduced[0] & 1, a.isOdd());
        //? inv
        try expectEqual(row.inverse, a.inv().toBytes());
        //? sqrt
        try expectEqual(@intFromBool(row.symbol[0] != 0), a.sqrt().ok);
        try expectEqual(row.root, Fe.fromBytes(row.square).value.sqrt().value.toBytes());
        //? legendre
        try expectEqual(@as(i32, row.symbol[0]) - 1, a.legendre());
        //?
{{checks}}    }
}
