package library

import (
	"cmp"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// libcxxChrono writes the types of std::chrono much as its own operator<< does.
func libcxxChrono(v *Value, name string) *Content {
	switch name {
	case "duration":
		return libcxxDuration(v)
	case "time_point":
		return libcxxTimePoint(v)
	case "year":
		return ifExists(dwarfeval.InnerContent, v.Field("__y_"))
	case "month":
		return numbersContent("%d", v.Field("__m_"))
	case "day":
		return numbersContent("%d", v.Field("__d_"))
	case "year_month_day":
		return numbersContent("%04d-%02d-%02d", v.Field("__y_", "__y_"), v.Field("__m_", "__m_"), v.Field("__d_", "__d_"))
	}
	return nil
}

// numbersContent is a text that is made of integer members.
func numbersContent(format string, members ...*Value) *Content {
	if !allExist(members...) {
		return nil
	}
	numbers := make([]any, len(members))
	for i, m := range members {
		var err error
		if numbers[i], err = m.Int(); err != nil {
			return dwarfeval.ErrorContent(err)
		}
	}
	return dwarfeval.TextContent(fmt.Sprintf(format, numbers...))
}

// period returns a duration's tick in seconds, or nil. It is read from the name of the std::ratio,
// which the debug info may only declare.
func period(duration *debuginfo.Type) *big.Rat {
	terms := qualified.Arguments(templateType(duration, 1).Unaliased().Name())
	if len(terms) != 2 {
		return nil
	}
	tick, _ := new(big.Rat).SetString(strings.TrimRight(terms[0], "L") + "/" + strings.TrimRight(terms[1], "L"))
	return tick
}

var unitsByPeriod = map[string]string{
	"1/1000000000": "ns", "1/1000000": "µs", "1/1000": "ms", "1": "s", "60": "min", "3600": "h", "86400": "d",
}

func libcxxDuration(v *Value) *Content {
	count, tick := v.Field("__rep_"), period(v.Type)
	if bits, _, _ := dwarfeval.NumberFormat(count.Type); bits == 0 || tick == nil {
		return nil
	}
	text, err := count.In(dwarfeval.Decimal).Text()
	if err != nil {
		return dwarfeval.ErrorContent(err)
	}
	return dwarfeval.TextContent(text + cmp.Or(unitsByPeriod[tick.RatString()], "["+tick.RatString()+"]s"))
}

// libcxxTimePoint gives a date for the system's clock. Other clocks have no known start, so it gives the time since then.
func libcxxTimePoint(v *Value) *Content {
	since := v.Field("__d_")
	count, err := since.Field("__rep_").BigInt()
	tick := period(since.Type)
	if err != nil || tick == nil || libcxxTemplate(templateType(v.Type, 0)) != "chrono::system_clock" {
		return ifExists(dwarfeval.InnerContent, since)
	}
	nanoseconds := count.Mul(count, tick.Num()).Mul(count, big.NewInt(int64(time.Second))).Div(count, tick.Denom())
	seconds, rest := new(big.Int).DivMod(nanoseconds, big.NewInt(int64(time.Second)), new(big.Int))
	const mostBits = 40 // That is 35,000 years either way. Further out, as for max(), a date says nothing.
	if seconds.BitLen() > mostBits {
		return dwarfeval.InnerContent(since)
	}
	return dwarfeval.TextContent(time.Unix(seconds.Int64(), rest.Int64()).UTC().Format("2006-01-02 15:04:05.999999999 UTC"))
}
