package evtxtest

import (
	"errors"
	"fmt"
	"strconv"
)

const (
	eventNamespace    = "http://schemas.microsoft.com/win/2004/08/events/event"
	userDataNamespace = "http://manifests.microsoft.com/win/2004/08/windows/eventlog"
)

// element is a node of an event's XML.
type element struct {
	name       string
	attributes []attribute
	content    *content
	children   []element
}

type attribute struct {
	name    string
	content *content
}

// content is fixed text, which is part of the template, or a substitution.
type content struct {
	fixed bool
	// Only optional substitutions may be null.
	optional bool
	// declared is the type in the template, stored the type in the record.
	// They differ for a null.
	declared, stored valueType
	value            any
	data             []byte
	// nested is a template of its own, held in a binary XML substitution.
	nested *template
}

// template is an element to be split into a definition and its values.
type template struct {
	root element
	guid []byte // nil: derived from the definition
}

// document builds one event's XML and remembers the values it could not encode.
type document struct {
	err error
}

func (e Event) template() (*template, error) {
	var d document
	root := element{
		name:       "Event",
		attributes: []attribute{{"xmlns", fixed(eventNamespace)}},
		children:   []element{d.system(e)},
		content:    &content{optional: true, declared: binXMLType, stored: binXMLType, nested: d.payload(e)},
	}
	return &template{root: root}, d.err
}

func (d *document) system(e Event) element {
	leaf := func(name string, value any) element {
		return element{name: name, content: d.optional(value)}
	}
	empty := func(name string, attributes ...attribute) element {
		return element{name: name, attributes: attributes}
	}
	provider, providerGUID, userID := absent(stringType), absent(guidType), absent(sidType)
	if e.Provider != "" {
		provider = d.optional(e.Provider)
	}
	if e.ProviderGUID != "" {
		providerGUID = d.optional(e.ProviderGUID)
	}
	if e.UserSID != "" {
		userID = d.optional(SID(e.UserSID))
	}
	return element{name: "System", children: []element{
		empty("Provider", attribute{"Name", provider}, attribute{"Guid", providerGUID}),
		{name: "EventID", attributes: []attribute{{"Qualifiers", absent(uint16Type)}}, content: d.optional(e.ID)},
		leaf("Version", e.Version),
		leaf("Level", e.Level),
		leaf("Task", e.Task),
		leaf("Opcode", e.Opcode),
		leaf("Keywords", Hex64(e.Keywords)),
		empty("TimeCreated", attribute{"SystemTime", d.optional(e.Time)}),
		leaf("EventRecordID", e.RecordID),
		empty("Correlation", attribute{"ActivityID", absent(guidType)}, attribute{"RelatedActivityID", absent(guidType)}),
		empty("Execution", attribute{"ProcessID", d.optional(e.ProcessID)}, attribute{"ThreadID", d.optional(e.ThreadID)}),
		leaf("Channel", e.Channel),
		// Windows writes the computer's name into the template itself.
		{name: "Computer", content: fixed(e.Computer)},
		empty("Security", attribute{"UserID", userID}),
	}}
}

func (d *document) payload(e Event) *template {
	fields := make([]element, len(e.Data))
	for i, field := range e.Data {
		fields[i] = element{name: "Data", content: d.substitution(field.Value)}
		switch {
		case field.Name == "":
		case e.UserData != "":
			fields[i].name = field.Name
		default:
			fields[i].attributes = []attribute{{"Name", fixed(field.Name)}}
		}
	}
	t := &template{root: element{name: "EventData", children: fields}}
	if e.UserData != "" {
		t.root = element{name: "UserData", children: []element{{
			name:       e.UserData,
			attributes: []attribute{{"xmlns", fixed(userDataNamespace)}},
			children:   fields,
		}}}
	}
	if e.TemplateGUID != "" {
		t.guid = d.substitution(e.TemplateGUID).data
	}
	return t
}

func (d *document) substitution(value any) *content {
	stored, data, err := encodeValue(value)
	d.err = errors.Join(d.err, err)
	if stored == nullType {
		return absent(stringType)
	}
	return &content{declared: stored, stored: stored, value: value, data: data}
}

func (d *document) optional(value any) *content {
	c := d.substitution(value)
	c.optional = true
	return c
}

func absent(declared valueType) *content {
	return &content{optional: true, declared: declared}
}

func fixed(text string) *content {
	return &content{fixed: true, value: text}
}

// split appends all that defines e's template to shape, and e's substitutions,
// in the order in which they are written, to values.
func (e element) split(shape []byte, values []*content) ([]byte, []*content) {
	add := func(name string, c *content) {
		shape = append(append(shape, name...), 0)
		switch {
		case c == nil:
		case c.fixed:
			shape = fmt.Appendf(shape, "%q", c.value)
		default:
			shape = strconv.AppendBool(append(shape, byte(c.declared)), c.optional)
			values = append(values, c)
		}
	}
	shape = append(shape, '<')
	for _, a := range e.attributes {
		add(a.name, a.content)
	}
	for _, child := range e.children {
		shape, values = child.split(shape, values)
	}
	add(e.name, e.content)
	return append(shape, '>'), values
}

// rendered returns e with every substitution turned into text. An array
// repeats its element, so there may be several results, or none.
func (e element) rendered() []element {
	out := element{name: e.name}
	for _, a := range e.attributes {
		if a.content.value != nil {
			out.attributes = append(out.attributes, attribute{a.name, fixed(valueText(a.content.value))})
		}
	}
	for _, child := range e.children {
		out.children = append(out.children, child.rendered()...)
	}
	if e.content == nil {
		return []element{out}
	}
	if e.content.nested != nil {
		out.children = append(out.children, e.content.nested.root.rendered()...)
		return []element{out}
	}
	texts, isArray := e.content.value.([]string)
	if !isArray {
		texts = []string{valueText(e.content.value)}
	}
	repeats := make([]element, len(texts))
	for i, text := range texts {
		repeats[i] = out
		if text != "" {
			repeats[i].content = fixed(text)
		}
	}
	return repeats
}
