/// low + 2^bits * carry = a + b + c, where c is 0 or 1.
inline fn adc(comptime Word: type, a: Word, b: Word, c: Word) struct { Word, Word } {
    const partial, const first = @addWithOverflow(a, b);
    const low, const second = @addWithOverflow(partial, c);
    return .{ low, first | second };
}

/// low - 2^bits * borrow = a - b - c, where c is 0 or 1.
inline fn sbb(comptime Word: type, a: Word, b: Word, c: Word) struct { Word, Word } {
    const partial, const first = @subWithOverflow(a, b);
    const low, const second = @subWithOverflow(partial, c);
    return .{ low, first | second };
}

inline fn signed(comptime Signed: type, comptime Word: type, a: Word) Signed {
    return @bitCast(a);
}

/// Returns a, but the compiler cannot know that, so it cannot branch on a mask.
fn hide(comptime Word: type, a: Word) Word {
    if (@inComptime()) return a;
    var hidden = a;
    return @as(*volatile Word, &hidden).*;
}
