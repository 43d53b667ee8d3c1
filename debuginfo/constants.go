package debuginfo

// Tag is the kind of an entry: a DW_TAG constant.
type Tag uint16

// The tags that the debugger reads.
const (
	TagArrayType             Tag = 0x01
	TagClassType             Tag = 0x02
	TagEnumerationType       Tag = 0x04
	TagFormalParameter       Tag = 0x05
	TagLexicalBlock          Tag = 0x0b
	TagMember                Tag = 0x0d
	TagPointerType           Tag = 0x0f
	TagReferenceType         Tag = 0x10
	TagCompileUnit           Tag = 0x11
	TagStructureType         Tag = 0x13
	TagSubroutineType        Tag = 0x15
	TagTypedef               Tag = 0x16
	TagUnionType             Tag = 0x17
	TagUnspecifiedParameters Tag = 0x18
	TagVariant               Tag = 0x19
	TagInheritance           Tag = 0x1c
	TagInlinedSubroutine     Tag = 0x1d
	TagPtrToMemberType       Tag = 0x1f
	TagSubrangeType          Tag = 0x21
	TagBaseType              Tag = 0x24
	TagConstType             Tag = 0x26
	TagEnumerator            Tag = 0x28
	TagSubprogram            Tag = 0x2e
	TagTemplateTypeParameter Tag = 0x2f
	TagTemplateValue         Tag = 0x30
	TagVariantPart           Tag = 0x33
	TagVariable              Tag = 0x34
	TagVolatileType          Tag = 0x35
	TagRestrictType          Tag = 0x37
	TagNamespace             Tag = 0x39
	TagUnspecifiedType       Tag = 0x3b
	TagRValueReferenceType   Tag = 0x42
	TagTemplateAlias         Tag = 0x43
	TagAtomicType            Tag = 0x47
	TagTemplateParameterPack Tag = 0x4107
	TagFormalParameterPack   Tag = 0x4108
)

// Attr names an attribute: a DW_AT constant.
type Attr uint16

// The attributes that the debugger reads.
const (
	AttrLocation           Attr = 0x02
	AttrName               Attr = 0x03
	AttrByteSize           Attr = 0x0b
	AttrBitOffset          Attr = 0x0c
	AttrBitSize            Attr = 0x0d
	AttrStmtList           Attr = 0x10
	AttrLowPC              Attr = 0x11
	AttrHighPC             Attr = 0x12
	AttrLanguage           Attr = 0x13
	AttrDiscr              Attr = 0x15
	AttrDiscrValue         Attr = 0x16
	AttrCompDir            Attr = 0x1b
	AttrConstValue         Attr = 0x1c
	AttrContainingType     Attr = 0x1d
	AttrLowerBound         Attr = 0x22
	AttrProducer           Attr = 0x25
	AttrBitStride          Attr = 0x2e
	AttrUpperBound         Attr = 0x2f
	AttrAbstractOrigin     Attr = 0x31
	AttrArtificial         Attr = 0x34
	AttrCallingConvention  Attr = 0x36
	AttrCount              Attr = 0x37
	AttrDataMemberLocation Attr = 0x38
	AttrDeclFile           Attr = 0x3a
	AttrDeclLine           Attr = 0x3b
	AttrDeclaration        Attr = 0x3c
	AttrDiscrList          Attr = 0x3d
	AttrEncoding           Attr = 0x3e
	AttrExternal           Attr = 0x3f
	AttrFrameBase          Attr = 0x40
	AttrSpecification      Attr = 0x47
	AttrType               Attr = 0x49
	AttrVirtuality         Attr = 0x4c
	AttrByteStride         Attr = 0x51
	AttrEntryPC            Attr = 0x52
	AttrRanges             Attr = 0x55
	AttrCallColumn         Attr = 0x57
	AttrCallFile           Attr = 0x58
	AttrCallLine           Attr = 0x59
	AttrSignature          Attr = 0x69
	AttrDataBitOffset      Attr = 0x6b
	AttrEnumClass          Attr = 0x6d
	AttrLinkageName        Attr = 0x6e
	AttrStrOffsetsBase     Attr = 0x72
	AttrAddrBase           Attr = 0x73
	AttrRnglistsBase       Attr = 0x74
	AttrDwoName            Attr = 0x76
	AttrCallAllCalls       Attr = 0x7a
	AttrAlignment          Attr = 0x88
	AttrExportSymbols      Attr = 0x89
	AttrLoclistsBase       Attr = 0x8c
	AttrGNUVector          Attr = 0x2107
	AttrGNUAllCallSites    Attr = 0x2117
	AttrGNUDwoName         Attr = 0x2130
	AttrGNUDwoID           Attr = 0x2131
	AttrGNURangesBase      Attr = 0x2132
	AttrGNUAddrBase        Attr = 0x2133
)

// Form is how a value is encoded: a DW_FORM constant.
type Form uint16

// The forms of DWARF 2 to 5, and GNU's for split DWARF 4.
const (
	FormAddr          Form = 0x01
	FormBlock2        Form = 0x03
	FormBlock4        Form = 0x04
	FormData2         Form = 0x05
	FormData4         Form = 0x06
	FormData8         Form = 0x07
	FormString        Form = 0x08
	FormBlock         Form = 0x09
	FormBlock1        Form = 0x0a
	FormData1         Form = 0x0b
	FormFlag          Form = 0x0c
	FormSdata         Form = 0x0d
	FormStrp          Form = 0x0e
	FormUdata         Form = 0x0f
	FormRefAddr       Form = 0x10
	FormRef1          Form = 0x11
	FormRef2          Form = 0x12
	FormRef4          Form = 0x13
	FormRef8          Form = 0x14
	FormRefUdata      Form = 0x15
	FormIndirect      Form = 0x16
	FormSecOffset     Form = 0x17
	FormExprloc       Form = 0x18
	FormFlagPresent   Form = 0x19
	FormStrx          Form = 0x1a
	FormAddrx         Form = 0x1b
	FormRefSup4       Form = 0x1c
	FormStrpSup       Form = 0x1d
	FormData16        Form = 0x1e
	FormLineStrp      Form = 0x1f
	FormRefSig8       Form = 0x20
	FormImplicitConst Form = 0x21
	FormLoclistx      Form = 0x22
	FormRnglistx      Form = 0x23
	FormRefSup8       Form = 0x24
	FormStrx1         Form = 0x25
	FormStrx2         Form = 0x26
	FormStrx3         Form = 0x27
	FormStrx4         Form = 0x28
	FormAddrx1        Form = 0x29
	FormAddrx2        Form = 0x2a
	FormAddrx3        Form = 0x2b
	FormAddrx4        Form = 0x2c
	FormGNUAddrIndex  Form = 0x1f01
	FormGNUStrIndex   Form = 0x1f02
	FormGNURefAlt     Form = 0x1f20
	FormGNUStrpAlt    Form = 0x1f21
	// FormLLVMAddrxOffset is an index into .debug_addr, and four bytes to add to that address.
	FormLLVMAddrxOffset Form = 0x2001
)

// Encoding is how a base type's bits are read: a DW_ATE constant.
type Encoding uint8

// The encodings that compilers for WebAssembly use.
const (
	EncodingBoolean      Encoding = 0x02
	EncodingComplexFloat Encoding = 0x03
	EncodingFloat        Encoding = 0x04
	EncodingSigned       Encoding = 0x05
	EncodingSignedChar   Encoding = 0x06
	EncodingUnsigned     Encoding = 0x07
	EncodingUnsignedChar Encoding = 0x08
	EncodingUTF          Encoding = 0x10
)

// Language is the source language of a unit.
type Language uint8

// The languages that are told apart.
const (
	LanguageOther Language = iota
	LanguageC
	LanguageCPP
	LanguageRust
	LanguageZig
)

func (l Language) String() string { return [...]string{"other", "C", "C++", "Rust", "Zig"}[l] }

func languageOf(code uint64) Language {
	switch code {
	case 0x01, 0x02, 0x0c, 0x1d, 0x2c, 0x3e:
		return LanguageC
	case 0x04, 0x19, 0x1a, 0x21, 0x2a, 0x2b, 0x3a:
		return LanguageCPP
	case 0x1c:
		return LanguageRust
	case 0x27:
		return LanguageZig
	}
	return LanguageOther
}
