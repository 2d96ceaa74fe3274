"""Any text as LaTeX that pdflatex compiles with no package, and that is only ever text."""

import re
import unicodedata
from functools import cache

_ASCII = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\r": " ", "\t": " ",
}  # fmt: skip

# Half of pylatexenc's table needs some package or other. These are the commands in it that LaTeX itself defines.
_BUILT_IN = """
AE Delta Downarrow Gamma H IJ L Lambda Leftarrow Leftrightarrow Longleftarrow Longleftrightarrow Longrightarrow O OE
Omega Phi Pi Psi Rightarrow Sigma Theta Uparrow Updownarrow Upsilon Vert Xi acute ae aleph alpha amalg angle approx
asymp beta bigcap bigcirc bigcup bigtriangledown bigtriangleup bigvee bigwedge bowtie bullet c cap cdot cdots chi circ
cong coprod cup dashv ddot ddots delta diamond dot doteq ell enskip ensuremath epsilon equiv eta exists fbox forall
frown gamma geq gg hbar hookleftarrow hookrightarrow hspace i ij in infty int iota kappa kern l lambda langle lceil
leftharpoondown leftharpoonup leftrightarrow leq lfloor ll lmoustache longleftarrow longleftrightarrow longmapsto
longrightarrow mapsto mathbf mathbin mathchar mathit mathsf mathtt mid mp mu nabla nearrow neq ni nolinebreak not notin
nu nwarrow o odot oe oint omega ominus oplus oslash otimes parallel partial perp phi pi pm prec preceq prod propto psi
quad r rangle rceil rfloor rho rightharpoondown rightharpoonup rightleftharpoons rmoustache searrow sigma sim simeq
smile sqcap sqcup sqrt sqsubseteq sqsupseteq ss stackrel star subset subseteq succ succeq sum supset supseteq swarrow
tau textacutedbl textasciiacute textasciibreve textasciicaron textasciicircum textasciidieresis textasciimacron
textasciitilde textasteriskcentered textbaht textbigcircle textblank textbrokenbar textbullet textcelsius textcent
textcircledP textcolonmonetary textcompwordmark textcopyright textcurrency textdagger textdaggerdbl textdegree
textdiscount textdiv textdong textdownarrow textellipsis textemdash textendash textestimated texteuro textexclamdown
textflorin textfractionsolidus textinterrobang textlangle textleftarrow textlira textlnot textmho textmu textmusicalnote
textnaira textnumero textohm textonehalf textonequarter textonesuperior textopenbullet textordfeminine textordmasculine
textparagraph textperiodcentered textpertenthousand textperthousand textpeso textquestiondown textquotedblleft
textquotedblright textquoteleft textquoteright textrangle textrecipe textreferencemark textregistered textrightarrow
textsc textsection textservicemark textsterling textsuperscript textthreequarters textthreesuperior texttimes
texttrademark texttwosuperior textuparrow textvisiblespace textwon textyen theta times top triangleleft triangleright u
updownarrow uplus upsilon v varepsilon varphi varpi varrho varsigma vartheta vdash vdots vee wedge wp wr xi zeta
"""
# LaTeX has these too, but not in its default font encoding.
_IN_T1 = (
    "k DH dh DJ dj NG ng TH th guillemotleft guillemotright guilsinglleft guilsinglright quotedblbase quotesinglbase"
)
_ONLY_IN_FORMULAS = "ɛΐϒ"  # whose entries in the table do not say so
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030c": "v", "\u0323": "d", "\u0326": "textcommabelow", "\u0327": "c",
}  # fmt: skip


@cache
def _forms() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    forms = {}
    built_in = set(_BUILT_IN.split())
    in_t1 = set(_IN_T1.split())
    for code, form in get_builtin_uni2latex_dict().items():
        character = chr(code)
        commands = set(re.findall(r"\\([a-zA-Z]+)", form))
        if character in _ONLY_IN_FORMULAS:
            forms[character] = rf"\ensuremath{{{form}}}"
        elif commands <= built_in:
            forms[character] = f"{{{form}}}"
        elif commands <= in_t1:
            forms[character] = rf"{{\fontencoding{{T1}}\selectfont{form}}}"
    return forms


def _character(character: str) -> str:
    if character in _ASCII:
        return _ASCII[character]
    if character.isascii() and character.isprintable():
        return character
    if character in _forms():
        return _forms()[character]
    parts = unicodedata.normalize("NFD", character)
    letter = parts[0]
    accent = parts[1:]
    if letter.isascii() and letter.isalpha() and accent in _ACCENTS:
        return rf"\{_ACCENTS[accent]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def escaped(text: str) -> str:
    """A character that has no form in LaTeX is shown as its code point, such as [U+4E2D]."""
    written = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", written)  # or two hyphens would become a dash
