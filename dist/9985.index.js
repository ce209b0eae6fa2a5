export const id=9985,ids=[9985],modules={39985:((T,u,r)=>{r.r(u),r.d(u,{runAction:()=>D});var M=r(51455),h=r.n(M),l=r(40715),d=r(73438),m=r(637),i=r(49833),P=r(92480),O=r(71439),p=r(84425),E=r(5915);async function D(n){const e=await(0,O.$w)(n);if(!e)throw new Error(`The bundle has no step ${n}`);const{env:s}=process,_=s.GITHUB_WORKSPACE??process.cwd(),c=(o,f)=>{l.$e(o,{file:f?.file&&(0,i.Iw)(_,f.file),
startLine:f?.line})},a=await(0,p.g)(n,e,{given:t(s,(0,E.Vc)(e)),log:{info:l.pq,warn:c},mask:l.Pq});for(const[o,f]of Object.entries(a.outputs))l.uH(o,f);for(const o of a.problems??[]){const f=o.file&&(0,i.Iw)(_,o.file);l.z3((0,d.a)((0,i.BJ)(o,_)),{title:n,file:f,startLine:o.line})}return l.pq((0,i.Ej)(a)),s.GITHUB_STEP_SUMMARY&&await(0,M.appendFile)(s.GITHUB_STEP_SUMMARY,a.markdown??(0,P.Gc)(a,_)).
catch(o=>{l.$e(`The summary could not be written: ${(0,m.rl)(o)}`)}),p.h[a.status]}function t(n,e){const s=new Map,_=[];for(const[c,a=""]of Object.entries(n)){if(!c.startsWith("INPUT_"))continue;const o=c.slice(6).toLowerCase();e.has(o)?s.set(o,{text:a}):_.push((0,E.pv)(o,e))}return{source:s,mistakes:_}}}),92480:((T,u,r)=>{r.d(u,{FV:()=>E,Gc:()=>m,HU:()=>l,Pt:()=>d,_n:()=>O,c_:()=>P});var M=r(73438),
h=r(49833);const l={rows:200,problems:25,cell:300,text:4e3},d={done:"\u2705",failed:"\u274C",refused:"\u274C",skipped:"\u23ED\uFE0F"};function m(t,n){const{step:e,status:s,seconds:_,summary:c}=t;return`${[`### ${d[s]} ${e} (${_.toFixed(1)} s)`,E(c,l.text),P(t.table,l),O(t,n,l)].filter(Boolean).join(`

`)}
`}const i=(t,n)=>t>n?[`${t-n} more are in the log.`]:[];function P([t=[],...n]=[],e){if(n.length===0)return"";const s=c=>`| ${c.map(a=>E(a,e.cell)).join(" | ")} |`;return[[s(t),`|${" --- |".repeat(t.length)}`,...n.slice(0,e.rows).map(s)].join(`
`),...i(n.length,e.rows)].join(`

`)}function O({problems:t=[]},n,e){const s=(c="")=>p(c,e.text);return[...t.slice(0,e.problems).flatMap(c=>{const[a="",...o]=(0,h.BJ)({...c,message:s(c.message),evidence:s(c.evidence),fix:s(c.fix)},n).split(`
`);return[E(a,e.text),...o.length>0?[D(o.join(`
`))]:[]]}),...i(t.length,e.problems)].join(`

`)}const p=(t,n)=>t.length>n?`${t.slice(0,n).toWellFormed()}\u2026`:t;function E(t,n){return p((0,M.a)(t),n).replace(/\s+/g," ").trim().replace(/(?<![a-z\d])@|#|:(?=\/\/|\w+:)|\bwww(?=\.)/gi,"$&\u200B").replace(/^[-+=]|[\\`*_[\]<>&|~#$!]/g,e=>`&#${e.charCodeAt(0)};`)}function D(t){const n=(0,M.a)(t),e="`".repeat(Math.max(2,...(n.match(/`+/g)??[]).map(s=>s.length))+1);return`${e}text
${n}
${e}`}})};
