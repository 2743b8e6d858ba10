package dialect

import (
	"slices"
	"strings"

	"tabkeel/tools/schema"
)

// Names are in the form of schema.FoldName.
const (
	file    = " filepath file filename targetfile absolutepath relativepath"
	folder  = " dirpath directory dir folder directorypath targetdirectory relativeworkspacepath"
	globs   = "glob include includepattern filepattern globpattern fileglob"
	most    = "limit headlimit maxresults maxcount"
	ends    = "from source src sourcepath oldpath frompath,to destination dest dst destinationpath newpath topath target"
	source  = "code script source"
	element = "ref uid elementref"
	// remarks are what other agents ask a model to say about a call. They change nothing.
	remarks = "explanation description instruction instructions justification taskprogress"
)

// arguments lists, for each built-in tool, its arguments: our name, then those of other agents.
var arguments = map[string]string{
	"read":        "path" + file + ",offset startline startlineoneindexed linestart lineoffset,limit maxlines numlines nlines",
	"ls":          "path" + folder,
	"glob":        "pattern globpattern glob filepattern,path" + folder,
	"search":      "query searchterm,path" + file + folder + "," + globs + "," + most + ",ignore_case i caseinsensitive,context c contextlines,regex isregex isregexp useregex,all noignore",
	"json_query":  "path" + file,
	"write":       "path" + file + ",content contents filetext text filecontent",
	"edit":        "path" + file + ",old_text oldstring oldstr old search,new_text newstring newstr new replace replacement,all replaceall allowmultiple",
	"replace":     "path" + folder + "," + globs + ",regex isregex isregexp useregex",
	"patch":       "patch input patchtext diff",
	"move":        ends,
	"copy":        ends,
	"delete":      "path" + file + folder,
	"diff":        "path" + file,
	"history":     "path" + file,
	"restore":     "path" + file,
	"build":       "entry entrypoint path" + file,
	"run_js":      source + ",path" + file,
	"python":      source,
	"preview":     "path entry page" + file,
	"test":        "path" + file + folder,
	"git_diff":    "path" + file + ",cached staged",
	"git_log":     "path" + file + "," + most,
	"git_commit":  "paths files",
	"ask_user":    "options choices",
	"todo":        "todos plan items",
	"skill":       "name skill skillname",
	"remember":    "text fact",
	"subagent":    "task prompt,background runinbackground",
	"web_fetch":   "url uri",
	"web_search":  "query searchterm q",
	"page_read":   "query q search filter",
	"page_click":  element + ",count clickcount",
	"page_fill":   element + ",value text filepath,fields elements",
	"page_press":  element + ",key keys shortcut",
	"page_hover":  element,
	"page_scroll": element + ",to direction scrolldirection",
	"page_drag":   element + " startref fromuid from source,to endref touid target",
	"tool_search": "query q," + most,
	"tool_call":   "name tool toolname,arguments args input parameters params",
}

// implied lists, for each tool, the arguments of other agents that say what ours does anyway.
var implied = map[string]string{
	"read":       "command=view shouldreadentirefile=false",
	"ls":         "recursive=false",
	"search":     "n=true n=false outputmode=content multiline=false",
	"write":      "command=create",
	"edit":       "command=str_replace expectedreplacements=1",
	"patch":      "command=apply_patch",
	"todo":       "merge=false",
	"subagent":   "subagenttype=general subagenttype=general-purpose",
	"page_click": "doubleclick=false dblclick=false",
	"page_fill":  "submit=false slowly=false",
	"replace":    "all=true replaceall=true",
}

// foreignTools lists our tools, each with the names that other agents have for it.
const foreignTools = "read readfile view viewfile cat openfile readmanyfiles viewimage strreplaceeditor strreplacebasededittool," +
	"write writefile writetofile createfile create," +
	"edit editfile multiedit strreplace searchreplace replaceinfile replacestringinfile strreplaceeditor strreplacebasededittool," +
	"patch applypatch applydiff,search grep rg ripgrep grepsearch grepfiles searchfiles searchfilecontent codebasesearch," +
	"glob find findfiles filesearch globfilesearch,ls list listdir listfiles listdirectory,delete rm deletefile removefile," +
	"move mv rename movefile renamefile,copy cp copyfile,todo todowrite writetodos updateplan,subagent task agent newtask," +
	"ask_user question askuserquestion askfollowupquestion,remember savememory,web_fetch fetch curl,web_search googlewebsearch," +
	"propose_plan exitplanmode,skill activateskill useskill,run_js node javascript,test runtests," +
	"page_read snapshot takesnapshot readpage getpagetext,page_click click clickelement dblclick doubleclick rightclick," +
	"page_fill fill fillform type typetext inputtext forminput selectoption selectdropdownoption fileupload uploadfile," +
	"page_press press presskey keypress sendkeys,page_hover hover,page_scroll scroll scrolldown scrollup,page_drag drag draganddrop"

const shells = "bash sh shell powershell terminal exec execcommand shellcommand localshell runcommand executecommand executebash runshellcommand runterminalcmd runinterminal"

// Tools returns the built-in tools that do the job of another agent's tool. shell says that it runs commands, as none of ours does.
func Tools(name string) (ours []string, shell bool) {
	name = strings.TrimPrefix(schema.FoldName(name[strings.LastIndexByte(name, '.')+1:]), "browser")
	if listed(shells, name) {
		return []string{"ls", "read", "search", "edit", "run_js", "python", "test", "git_status"}, true
	}
	for row := range strings.SplitSeq(foreignTools, ",") {
		if our, theirs, _ := strings.Cut(row, " "); listed(theirs, name) {
			ours = append(ours, our)
		}
	}
	return ours, false
}

func listed(words, word string) bool { return slices.Contains(strings.Fields(words), word) }
