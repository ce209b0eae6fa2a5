export const id=3205,ids=[3205],modules={13205:((D,P,l)=>{l.r(P),l.d(P,{alignColumns:()=>o.RM,commentBytes:()=>f.dc,describeProblem:()=>o.BJ,escapeMarkdown:()=>u.FV,hasFailed:()=>f.WN,headline:()=>_.P,icons:()=>u.Pt,keepRecords:()=>h.c,maskRecord:()=>M.W,nameOf:()=>f.Vb,parseWorkflowSteps:()=>f.Ed,pathFrom:()=>o.Iw,problemsIn:()=>u._n,readRecords:()=>h.T,renderClosing:()=>o.Ej,renderMarkdown:()=>u.
Gc,renderReport:()=>f.B1,runAndRecord:()=>_.g,summaryBytes:()=>f.uf,summaryLimits:()=>u.HU,tableOf:()=>u.c_,withWorkflowSteps:()=>f.bU});var u=l(92480),M=l(76233),_=l(93619),o=l(49833),f=l(20075),h=l(99546)}),92480:((D,P,l)=>{l.d(P,{FV:()=>p,Gc:()=>f,HU:()=>_,Pt:()=>o,_n:()=>O,c_:()=>$});var u=l(73438),M=l(49833);const _={rows:200,problems:25,cell:300,text:4e3},o={done:"\u2705",failed:"\u274C",refused:"\
\u274C",skipped:"\u23ED\uFE0F"};function f(s,a){const{step:r,status:e,seconds:c,summary:n}=s;return`${[`### ${o[e]} ${r} (${c.toFixed(1)} s)`,p(n,_.text),$(s.table,_),O(s,a,_)].filter(Boolean).join(`

`)}
`}const h=(s,a)=>s>a?[`${s-a} more are in the log.`]:[];function $([s=[],...a]=[],r){if(a.length===0)return"";const e=n=>`| ${n.map(i=>p(i,r.cell)).join(" | ")} |`;return[[e(s),`|${" --- |".repeat(s.length)}`,...a.slice(0,r.rows).map(e)].join(`
`),...h(a.length,r.rows)].join(`

`)}function O({problems:s=[]},a,r){const e=(n="")=>g(n,r.text);return[...s.slice(0,r.problems).flatMap(n=>{const[i="",...m]=(0,M.BJ)({...n,message:e(n.message),evidence:e(n.evidence),fix:e(n.fix)},a).split(`
`);return[p(i,r.text),...m.length>0?[B(m.join(`
`))]:[]]}),...h(s.length,r.problems)].join(`

`)}const g=(s,a)=>s.length>a?`${s.slice(0,a).toWellFormed()}\u2026`:s;function p(s,a){return g((0,u.a)(s),a).replace(/\s+/g," ").trim().replace(/(?<![a-z\d])@|#|:(?=\/\/|\w+:)|\bwww(?=\.)/gi,"$&\u200B").replace(/^[-+=]|[\\`*_[\]<>&|~#$!]/g,r=>`&#${r.charCodeAt(0)};`)}function B(s){const a=(0,u.a)(s),r="`".repeat(Math.max(2,...(a.match(/`+/g)??[]).map(e=>e.length))+1);return`${r}text
${a}
${r}`}}),20075:((D,P,l)=>{l.d(P,{B1:()=>B,Ed:()=>O,Vb:()=>r,WN:()=>p,bU:()=>g,dc:()=>h,uf:()=>$});var u=l(66828),M=l(637),_=l(87035),o=l(92480);const f=_.g1P(_.YjP(),_.Ikc({outcome:_.YjP()})),h=6e4,$=9e5;function O(e){const c=f.safeParse((0,u.o_)(e));if(c.success)return c.data;throw new M.eb({message:`The value is not the \`steps\` context: ${(0,u.wF)(c.error)}.`,fix:"Write ${{ toJSON(steps) }}."})}
function g(e,c){const n=Object.entries(c).filter(([m,{outcome:d}])=>d!=="success"&&!e.some(E=>(E.id??E.step)===m)),i=([m,{outcome:d}])=>{const E=d==="skipped";return{step:m,id:m,status:E?"skipped":"failed",startedAt:0,seconds:0,summary:E?"":`Ended with ${d}; see the log`,outputs:{}}};return[...e,...n.map(i).sort((m,d)=>m.status.localeCompare(d.status))]}const p=({status:e})=>e==="failed"||e==="ref\
used";function B(e,c){let n=o.HU,{records:i}=e;for(;;){const m=a({...e,records:i},n);if(Buffer.byteLength(m)<=c)return m;n.rows===0&&(i=i.toSorted((d,E)=>Number(p(E))-Number(p(d))).slice(0,i.length/2)),n={rows:Math.floor(n.rows/2),problems:Math.ceil(n.problems/2),cell:n.cell,text:Math.max(500,n.text*.75)}}}const s=e=>e.replace(/(?<=sha256:[\da-f]{12})[\da-f]{52}/g,"\u2026");function a({records:e,title:c,
note:n,footer:i,folder:m},d){const E=e.map(t=>[r(t),`${o.Pt[t.status]} ${t.status}`,t.startedAt>0&&t.status!=="skipped"?`${t.seconds.toFixed(1)} s`:"",s(t.summary)]),y=t=>(0,o.FV)(r(t),100),w=e.filter(({problems:t})=>t?.length).map(t=>`#### ${o.Pt.failed} ${y(t)}

${(0,o._n)(t,m,d)}`),R=e.filter(({table:t=[]})=>t.length>1&&d.rows>0).map(t=>{const W=t.table?.[0]?.[0]==="Severity"||t.step==="terraform-apply",j=s(t.summary)!==t.summary&&(0,o.FV)(t.summary,d.cell);return[`<details${W?" open":""}><summary>${y(t)}</summary>`,j,(0,o.c_)(t.table,d),"</details>"].filter(Boolean).join(`

`)});return`${[`### ${e.some(p)?o.Pt.failed:o.Pt.done} ${(0,o.FV)(c,200)}`,n&&`> ${(0,o.FV)(n,2e3)}`,(0,o.c_)([["Step","Result","Time","Summary"],...E],{rows:1/0,cell:d.cell})||"No step has run.",...w,...R,i].filter(Boolean).join(`

`)}
`}function r({step:e,id:c}){return c===void 0||c===e||/^(__|\d+$)/.test(c)?e:`${e} (${c})`}})};
