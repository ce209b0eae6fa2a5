export const id=5407,ids=[5407],modules={35407:((e,t,_)=>{_.d(t,{structuredPatch:()=>c.YB});var c=_(56367)})};
